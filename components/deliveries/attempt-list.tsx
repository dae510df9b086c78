import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Evidence, Fix } from "@/components/endpoints/explanation";
import { StatusCode } from "@/components/status/cause";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { formatDuration } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import { explainAttempt } from "@/lib/domain/causes/catalogue";
import type { InspectedAttempt, InspectedDelivery } from "@/lib/schemas/delivery";
import { TimingWaterfall } from "./timing-waterfall";

interface AttemptProps extends Pick<InspectedDelivery, "endpoint"> {
  attempt: InspectedAttempt;
  open: boolean;
}

function Attempt({ attempt, endpoint, open }: AttemptProps): ReactNode {
  const { number, at, statusCode, error, cause, durationMs, timings, preview, facts, worker, revision } = attempt;
  const { title, evidence, fix } = explainAttempt(attempt, endpoint.url);
  return (
    <details open={open} className="group/attempt">
      <summary className="flex list-none items-center gap-2 px-3 py-2 -outline-offset-2 hover:bg-canvas">
        <ChevronRight className="size-3.5 shrink-0 text-muted group-open/attempt:rotate-90" />
        <span className="min-w-4 text-muted tabular-nums">
          <span className="sr-only">Attempt </span>
          {number}
        </span>
        <span className="shrink-0">
          {statusCode === null ? <Badge tone="bad">Error</Badge> : <StatusCode code={statusCode} />}
        </span>
        <span className="min-w-0 flex-1 truncate">{error ?? (cause ? title : "Accepted")}</span>
        <span className="whitespace-nowrap tabular-nums">{formatDuration(durationMs)}</span>
        <Time at={at} className="min-w-18 text-right text-muted" />
      </summary>
      <div className="grid grid-cols-1 gap-3 px-3 pt-1 pb-3">
        {cause && (
          <>
            <div className="grid gap-1">
              <p className={error ? "font-medium" : "font-medium sm:hidden"}>{title}</p>
              <Evidence lines={evidence} />
            </div>
            <Fix endpointId={endpoint.id} fix={fix} suggestedUrl={null} />
          </>
        )}
        <TimingWaterfall timings={timings} durationMs={durationMs} failed={statusCode === null} />
        {preview && (
          <div className="grid grid-cols-1 gap-1">
            <p className="text-xs text-muted">Start of the response, with secrets removed</p>
            <CodeBlock label={`response to attempt ${number}`} text={preview} className="max-h-48" />
          </div>
        )}
        <Facts className="gap-y-1 text-xs">
          {facts.address && <Fact label="Address">{facts.address}</Fact>}
          {worker && <Fact label="Worker">{worker}</Fact>}
          <Fact label="Endpoint revision">{revision}</Fact>
        </Facts>
      </div>
    </details>
  );
}

/** Newest first, with only that one unfolded. */
export function AttemptList({ attempts, endpoint }: Pick<InspectedDelivery, "attempts" | "endpoint">): ReactNode {
  if (attempts.length === 0) return <p className="text-muted">No attempt has been made.</p>;
  return (
    <ol aria-label="Attempts" className="divide-y overflow-clip rounded-md border">
      {attempts.toReversed().map((attempt, index) => (
        <li key={attempt.number}>
          <Attempt attempt={attempt} endpoint={endpoint} open={index === 0} />
        </li>
      ))}
    </ol>
  );
}
