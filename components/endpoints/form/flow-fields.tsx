import { Checkbox } from "@/components/ui/checkbox";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { SectionProps } from "./draft";
import { HALF_ROW } from "./section";

export function flowFields({ draft, faults, set }: SectionProps) {
  return {
    maxConcurrency: (
      <FormField
        className={HALF_ROW}
        label="Requests at once"
        error={faults.maxConcurrency}
        hint="From 1 to 256, over all workers."
      >
        <Input
          inputMode="numeric"
          value={draft.maxConcurrency}
          onChange={(event) => set({ maxConcurrency: event.target.value })}
        />
      </FormField>
    ),
    rateLimitPerSecond: (
      <FormField
        className={HALF_ROW}
        label="Requests per second"
        error={faults.rateLimitPerSecond}
        hint="0.5 is one request every two seconds."
      >
        <Input
          inputMode="decimal"
          value={draft.rateLimitPerSecond}
          onChange={(event) => set({ rateLimitPerSecond: event.target.value })}
          placeholder="No limit"
        />
      </FormField>
    ),
    ordered: (
      <Checkbox
        label="Deliver in order"
        hint="One at a time, in the order published. A delivery that is being retried holds back those behind it."
        checked={draft.ordered}
        onChange={(ordered) => set({ ordered })}
      />
    ),
  };
}
