import { type ReactNode, useState } from "react";
import { FormField } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import type { Finding } from "@/lib/schemas/diagnosis";
import { HOUR_MS } from "@/lib/schemas/durations";

export interface Span {
  since: string;
  until: string | null;
}

const DAY_HOURS = 24;
const PRESETS = [
  { hours: 1, label: "In the last hour" },
  { hours: DAY_HOURS, label: "In the last 24 hours" },
  { hours: 3 * DAY_HOURS, label: "In the last 3 days" },
  { hours: 7 * DAY_HOURS, label: "In the last 7 days" },
  { hours: 30 * DAY_HOURS, label: "In the last 30 days" },
];
const CUSTOM = 0;

export function lastHours(hours: number): Span {
  return { since: new Date(Date.now() - hours * HOUR_MS).toISOString(), until: null };
}

/** The shortest preset, of a day at least, that reaches back past the start of the trouble. */
export function hoursCovering(findings: Finding[]): number {
  const ages = findings.map(({ firstSeenAt }) => (firstSeenAt ? (Date.now() - Date.parse(firstSeenAt)) / HOUR_MS : 0));
  const needed = Math.max(DAY_HOURS, ...ages.map((age) => age + 1));
  return PRESETS.find(({ hours }) => hours >= needed)?.hours ?? 30 * DAY_HOURS;
}

/** `onChange` gets null while a custom span has no start. */
export function SpanPicker(props: { initialHours: number; onChange: (span: Span | null) => void }): ReactNode {
  const [choice, setChoice] = useState({ hours: props.initialHours, from: "", to: "" });

  function choose(changes: Partial<typeof choice>): void {
    const next = { ...choice, ...changes };
    const [since, until = null] = [next.from, next.to].map((local) => new Date(local).toJSON());
    setChoice(next);
    if (next.hours === CUSTOM) props.onChange(since ? { since, until } : null);
    else props.onChange(lastHours(next.hours));
  }

  return (
    <div className="grid gap-2 sm:grid-cols-2">
      <FormField label="Events published">
        <Select value={choice.hours} onChange={(event) => choose({ hours: Number(event.target.value) })}>
          {PRESETS.map(({ hours, label }) => (
            <option key={hours} value={hours}>
              {label}
            </option>
          ))}
          <option value={CUSTOM}>Between two times</option>
        </Select>
      </FormField>
      {choice.hours === CUSTOM && (
        <>
          <FormField label="From" hint="In your local time." className="sm:col-start-1">
            <Input
              type="datetime-local"
              value={choice.from}
              onChange={(event) => choose({ from: event.target.value })}
            />
          </FormField>
          <FormField label="Until" hint="Empty means now.">
            <Input type="datetime-local" value={choice.to} onChange={(event) => choose({ to: event.target.value })} />
          </FormField>
        </>
      )}
    </div>
  );
}
