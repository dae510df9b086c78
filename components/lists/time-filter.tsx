"use client";

import { type ReactNode, useState, useSyncExternalStore } from "react";
import { Button } from "@/components/ui/button";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { RANGE_LABELS, RANGES } from "@/lib/schemas/insights";
import { FormChip } from "./filter-chip";
import { ANY_TIME, type TimeSpan } from "./params";

interface Props {
  value: TimeSpan;
  onChange: (value: TimeSpan) => void;
}

const LOCAL = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const LAST_DAY = "9999-12-30T00:00";

function parse(time: string | null): Date | null {
  return time && !Number.isNaN(Date.parse(time)) ? new Date(time) : null;
}

function describe(value: TimeSpan): string | null {
  const [from, to] = [parse(value.createdAfter), parse(value.createdBefore)];
  if (from && to) return LOCAL.formatRange(from, to);
  if (from) return `After ${LOCAL.format(from)}`;
  if (to) return `Before ${LOCAL.format(to)}`;
  return value.createdAfter || value.createdBefore || (value.range && RANGE_LABELS[value.range]);
}

/** As a `datetime-local` input holds it. */
function toLocal(time: string | null): string {
  const date = parse(time);
  return date ? new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : "";
}

function TimeForm({ value, onChange }: Props): ReactNode {
  const [from, setFrom] = useState(toLocal(value.createdAfter));
  const [to, setTo] = useState(toLocal(value.createdBefore));
  const backwards = from !== "" && to !== "" && to <= from;
  return (
    <form
      className="grid gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        const [createdAfter = null, createdBefore = null] = [from, to].map((local) => parse(local)?.toISOString());
        if (!backwards) onChange({ range: null, createdAfter, createdBefore });
      }}
    >
      <div className="grid grid-cols-2 gap-1.5 border-b pb-3">
        {RANGES.map((range) => (
          <Button key={range} size="sm" onClick={() => onChange({ ...ANY_TIME, range })}>
            {RANGE_LABELS[range]}
          </Button>
        ))}
      </div>
      <FormField label="From">
        <Input type="datetime-local" max={LAST_DAY} value={from} onChange={(event) => setFrom(event.target.value)} />
      </FormField>
      <FormField
        label="Until"
        hint="In your own time zone."
        error={backwards ? "Choose a time after the start." : null}
      >
        <Input type="datetime-local" max={LAST_DAY} value={to} onChange={(event) => setTo(event.target.value)} />
      </FormField>
      <Button type="submit" variant="primary">
        Apply
      </Button>
    </form>
  );
}

const never = () => () => {};

export function TimeFilter({ value, onChange }: Props): ReactNode {
  // Only the browser knows the reader's time zone.
  const shown = useSyncExternalStore(
    never,
    () => describe(value),
    () => (value.createdAfter || value.createdBefore ? "…" : describe(value)),
  );
  return (
    <FormChip label="Time" shown={shown} onClear={() => onChange(ANY_TIME)}>
      {(close) => (
        <TimeForm
          value={value}
          onChange={(next) => {
            onChange(next);
            close();
          }}
        />
      )}
    </FormChip>
  );
}
