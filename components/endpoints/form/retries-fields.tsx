import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { defaultAutoDisableAfter } from "@/lib/domain/retry";
import { retryPolicySchema } from "@/lib/schemas/endpoint";
import { RetrySchedule } from "../retry-schedule";
import { policyOf, type SectionProps } from "./draft";
import { HALF_ROW } from "./section";

const POLICIES = [
  { value: "extended", label: "Extended" },
  { value: "quick", label: "Quick" },
  { value: "custom", label: "Custom" },
] as const;

export function retriesFields({ draft, faults, set }: SectionProps) {
  const policy = policyOf(draft);
  return {
    retryPolicy: (
      <>
        <Segmented
          label="Retry policy"
          value={draft.retryPolicy}
          options={POLICIES}
          onChange={(retryPolicy) => set({ retryPolicy })}
          className="w-fit"
        />
        {draft.retryPolicy === "custom" && (
          <FormField
            label="Delays"
            error={faults.retryPolicy}
            hint="The wait after each failed attempt, such as 30s, 5m, 2h, 1d. Empty means no retries."
          >
            <Input
              value={draft.delays}
              onChange={(event) => set({ delays: event.target.value })}
              className="font-mono"
            />
          </FormField>
        )}
        {retryPolicySchema.safeParse(policy).success && <RetrySchedule policy={policy} />}
      </>
    ),
    autoDisableAfter: (
      <FormField
        className={HALF_ROW}
        label="Disable automatically after"
        error={faults.autoDisableAfter}
        hint="Deliveries in a row that run out of attempts."
      >
        <Input
          inputMode="numeric"
          value={draft.autoDisableAfter ?? defaultAutoDisableAfter(policy) ?? ""}
          onChange={(event) => set({ autoDisableAfter: event.target.value })}
          placeholder="Never"
        />
      </FormField>
    ),
  };
}
