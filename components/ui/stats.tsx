import type { ReactNode } from "react";
import { cn } from "./cn";
import { TONE_TEXT, type Tone } from "./tone";

/** A strip of `Stat`s. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-clip rounded-lg border bg-line md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
      {children}
    </dl>
  );
}

interface StatProps {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  /** Colours the note, whose words must say the same. */
  tone?: Tone;
}

export function Stat({ label, value, note, tone = "neutral" }: StatProps): ReactNode {
  return (
    <div className="grid min-w-0 content-start gap-0.5 bg-surface px-4 py-3 max-md:last:odd:col-span-2">
      <dt className="text-xs font-medium text-muted">{label}</dt>
      <dd className="truncate text-2xl font-semibold tracking-tight tabular-nums">{value}</dd>
      <dd className={cn("text-xs", TONE_TEXT[tone])}>{note}</dd>
    </div>
  );
}
