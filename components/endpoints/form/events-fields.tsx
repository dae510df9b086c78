import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { FormField } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";
import { matchesType } from "@/lib/domain/routing/matching";
import { type SectionProps, splitTypes } from "./draft";
import { FilterPreview } from "./filter-preview";

const MAX_SUGGESTIONS = 12;

function TypeSuggestions({ draft, set }: Pick<SectionProps, "draft" | "set">): ReactNode {
  const catalogue = useRead("eventTypes", {}, { pollMs: false }).data?.data ?? [];
  const chosen = splitTypes(draft.eventTypes).filter((pattern) => pattern !== "*");
  const offered = catalogue.filter(({ type }) => !matchesType(chosen, type)).slice(0, MAX_SUGGESTIONS);
  if (offered.length === 0) return null;
  return (
    <div className="-mt-2 flex flex-wrap gap-1.5">
      {offered.map(({ type }) => (
        <Button
          key={type}
          size="sm"
          icon={<Plus />}
          aria-label={`Subscribe to ${type}`}
          className="h-6 max-w-full border-line font-mono font-normal text-muted shadow-none"
          onClick={() => set({ eventTypes: [...chosen, type].join(", ") })}
        >
          <span className="truncate">{type}</span>
        </Button>
      ))}
    </div>
  );
}

export function eventsFields({ draft, faults, set }: SectionProps) {
  return {
    eventTypes: (
      <>
        <FormField
          label="Event types"
          error={faults.eventTypes}
          hint="Separated by commas. * is every type, and invoice.* is every type that starts with invoice."
        >
          <Input
            value={draft.eventTypes}
            onChange={(event) => set({ eventTypes: event.target.value })}
            className="font-mono"
          />
        </FormField>
        <TypeSuggestions draft={draft} set={set} />
      </>
    ),
    filter: (
      <>
        <Checkbox
          label="Send only events whose data passes a test"
          checked={draft.filter !== null}
          onChange={(wanted) => set({ filter: wanted ? "" : null })}
        />
        {draft.filter !== null && (
          <>
            <FormField
              label="Payload filter"
              error={faults.filter}
              hint="A MongoDB-style query in JSON, with $eq $ne $in $nin $gt $gte $lt $lte $exists $and $or."
            >
              <Textarea
                rows={4}
                value={draft.filter}
                onChange={(event) => set({ filter: event.target.value })}
                placeholder={'{"amount": {"$gte": 100}, "customer.country": "DE"}'}
                className="font-mono"
              />
            </FormField>
            <FilterPreview draft={draft} />
          </>
        )}
      </>
    ),
  };
}
