import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { formatDuration } from "@/components/ui/format";
import type { Timings } from "@/lib/schemas/attempt";

const PHASES: [keyof Timings, string][] = [
  ["dnsMs", "DNS"],
  ["connectMs", "Connect"],
  ["tlsMs", "TLS"],
  ["waitMs", "Wait"],
  ["readMs", "Read"],
];

interface Props {
  timings: Timings;
  durationMs: number;
  /** No reply came, so the last phase is where it stopped. */
  failed?: boolean;
}

/** Each phase starts where the last one ended. */
export function TimingWaterfall({ timings, durationMs, failed }: Props): ReactNode {
  const sum = (phases: typeof PHASES) => phases.reduce((total, [key]) => total + (timings[key] ?? 0), 0);
  const scale = Math.max(durationMs, sum(PHASES), 1);
  const stoppedIn = failed && PHASES.findLast(([key]) => timings[key] !== null)?.[0];
  return (
    <dl aria-label="Timing" className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-3 gap-y-1 text-xs">
      {PHASES.map(([key, label], index) => {
        const ms = timings[key];
        return (
          <div key={key} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="flex items-center gap-3">
              <span
                className={cn("flex h-2 flex-1 rounded-xs", ms === null ? "border-b border-dashed h-px" : "bg-subtle")}
              >
                <span style={{ width: `${(sum(PHASES.slice(0, index)) / scale) * 100}%` }} />
                {ms !== null && (
                  <span
                    style={{ width: `${(ms / scale) * 100}%` }}
                    className={cn(
                      "min-w-0.5 shrink-0 rounded-xs",
                      key === stoppedIn ? "bg-bad-fill" : "bg-accent-fill",
                    )}
                  />
                )}
              </span>
              <span className={cn("text-right tabular-nums", failed ? "w-26" : "w-12", ms === null && "text-muted")}>
                {key === stoppedIn && <span className="text-bad">stopped, </span>}
                {ms === null ? "–" : formatDuration(ms, 2)}
              </span>
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
