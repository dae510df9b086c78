import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { listed } from "@/lib/domain/wording";
import { recoveryInputSchema } from "@/lib/schemas/recovery";
import { splitTypes } from "../form/draft";

export interface Choices {
  /** As typed. */
  types: string;
  unmatched: boolean;
}

/** The patterns that the text names, or null if one of them is not valid. */
export function parseTypes(text: string): string[] | null {
  const patterns = splitTypes(text);
  return recoveryInputSchema.shape.eventTypes.safeParse(patterns.length > 0 ? patterns : undefined).data ?? null;
}

interface Props {
  choices: Choices;
  onChange: (choices: Choices) => void;
}

/** Folded away, but its heading names any choice that is in force. */
export function MoreChoices({ choices, onChange }: Props): ReactNode {
  const patterns = splitTypes(choices.types);
  const inForce = [patterns.length > 0 && `only ${listed(patterns, 3)}`, choices.unmatched && "with unmatched events"];
  return (
    <details className="group/more">
      <summary className="flex w-fit list-none items-start gap-1 text-muted wrap-anywhere hover:text-ink">
        <ChevronRight className="mt-0.5 size-4 shrink-0 group-open/more:rotate-90" />
        {["More choices", ...inForce.filter(Boolean)].join(" · ")}
      </summary>
      <div className="mt-2 mb-1 grid grid-cols-1 gap-3 pl-5">
        <FormField
          label="Only these event types"
          hint="Separated by commas, such as invoice.*, order.paid. Empty means all."
          error={parseTypes(choices.types) ? null : "Give event types, or prefixes such as invoice.*"}
        >
          <Input
            value={choices.types}
            onChange={(event) => onChange({ ...choices, types: event.target.value })}
            className="font-mono"
          />
        </FormField>
        <Checkbox
          label="Also send unmatched events"
          hint="Those that its event types and filter match now but did not then, also from before it was added."
          checked={choices.unmatched}
          onChange={(unmatched) => onChange({ ...choices, unmatched })}
        />
      </div>
    </details>
  );
}
