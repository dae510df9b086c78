import type { ReactNode } from "react";
import { formatDuration, formatPercent } from "@/components/ui/format";
import { JITTER, retryDelays } from "@/lib/domain/retry";
import type { RetryPolicy } from "@/lib/schemas/endpoint";

/** Each attempt as a stop on a line, with the wait before it. */
export function RetrySchedule({ policy }: { policy: RetryPolicy }): ReactNode {
  const delays = retryDelays(policy);
  const totalSeconds = delays.reduce((sum, seconds) => sum + seconds, 0);
  const attempts = [0, ...delays].map((seconds, index) => ({ number: index + 1, seconds }));
  return (
    <figure aria-label="Retry schedule" className="grid gap-3 rounded-md border bg-canvas p-3">
      <ol className="grid grid-cols-[repeat(auto-fill,minmax(3.125rem,1fr))] gap-y-3 text-xs tabular-nums">
        {attempts.map(({ number, seconds }) => (
          <li key={number} className="group relative grid justify-items-center gap-1">
            <span className="absolute inset-x-0 top-2.5 h-px bg-line-strong group-first:left-1/2 group-last:right-1/2" />
            <span className="relative grid size-5 place-items-center rounded-full border border-line-strong bg-surface font-medium group-first:border-ink group-first:bg-ink group-first:text-surface">
              {number}
            </span>
            <span className="whitespace-nowrap text-muted">
              {number === 1 ? "at once" : `+${formatDuration(seconds * 1000)}`}
            </span>
          </li>
        ))}
      </ol>
      <figcaption className="text-xs text-muted">
        {delays.length === 0
          ? "One attempt, and no retries."
          : `Up to ${attempts.length} attempts over about ${formatDuration(totalSeconds * 1000)}. Each wait varies by up to ${formatPercent(JITTER)}.`}
      </figcaption>
    </figure>
  );
}
