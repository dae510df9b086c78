import type { ReactNode } from "react";
import { CauseLabel, StatusCode } from "@/components/status/cause";
import { Tooltip } from "@/components/ui/tooltip";
import type { DeliveryRow } from "@/lib/schemas/history";

const UNANSWERED: Partial<Record<DeliveryRow["status"], string>> = {
  pending: "Not attempted yet",
  delivering: "Awaiting a reply",
};

/** The latest attempt in one line: its status code and cause, or the error that came in place of a reply. */
export function LatestResponse({ delivery }: { delivery: DeliveryRow }): ReactNode {
  const { status, responseStatus, cause, error } = delivery;
  if (error) {
    return (
      <Tooltip content={error}>
        <span className="block truncate">{error}</span>
      </Tooltip>
    );
  }
  if (responseStatus === null) return <span className="text-muted">{UNANSWERED[status] ?? "Never attempted"}</span>;
  return (
    <span className="flex items-center gap-2 *:first:shrink-0">
      <StatusCode code={responseStatus} />
      {cause && <CauseLabel cause={cause} />}
    </span>
  );
}
