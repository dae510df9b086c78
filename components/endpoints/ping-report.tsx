import { CircleCheck, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { TimingWaterfall } from "@/components/deliveries/timing-waterfall";
import { StatusCode } from "@/components/status/cause";
import { CodeBlock } from "@/components/ui/code";
import { formatDuration } from "@/components/ui/format";
import type { PingResult } from "@/lib/schemas/diagnosis";
import { Evidence, Fix } from "./explanation";

export function PingReport({ endpointId, result }: { endpointId: string; result: PingResult }): ReactNode {
  const { success, statusCode, durationMs, timings, responsePreview, explanation } = result;
  return (
    <div className="@container grid grid-cols-1 gap-3">
      <p role="status" className="flex items-start gap-2 pr-6 font-medium">
        {success ? (
          <CircleCheck className="mt-0.5 size-4 shrink-0 text-ok" />
        ) : (
          <CircleX className="mt-0.5 size-4 shrink-0 text-bad" />
        )}
        <span>{explanation ? `Ping failed. ${explanation.title}` : "The receiver accepted the ping"}</span>
        {statusCode !== null && (
          <span className="shrink-0">
            <StatusCode code={statusCode} />
          </span>
        )}
        <span className="whitespace-nowrap font-normal text-muted">{formatDuration(durationMs)}</span>
      </p>
      <div className="grid grid-cols-1 items-start gap-x-8 gap-y-3 @2xl:grid-cols-2">
        <TimingWaterfall timings={timings} durationMs={durationMs} failed={statusCode === null} />
        <div className="grid grid-cols-1 gap-3 empty:hidden">
          {explanation && <Evidence lines={explanation.evidence} />}
          {responsePreview && <CodeBlock label="reply" text={responsePreview} className="max-h-28" />}
          {explanation && <Fix endpointId={endpointId} fix={explanation.fix} suggestedUrl={explanation.suggestedUrl} />}
        </div>
      </div>
    </div>
  );
}
