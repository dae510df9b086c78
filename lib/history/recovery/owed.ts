import type { Tx } from "@/lib/db/client";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { PLANNED_ALONE } from "@/lib/queue/reads/planner";
import type { EventSummary } from "./events";

export interface Owed extends EventSummary {
  /** The event's latest failed delivery to the endpoint, if any. */
  replayOf: string | null;
}

/**
 * Those of the events that have not reached the endpoint, are not on their way there and were not called off, oldest
 * first. A cancel stands until a newer delivery has failed after it. A delivery under the cutoff is as good as failed.
 * Planned alone, the sub-select stays on the event's few deliveries and off the endpoint's whole backlog.
 */
export async function stillOwed(
  tx: Tx,
  endpoint: Pick<StoredEndpoint, "id" | "cutoffSeq">,
  eventIds: string[],
): Promise<Owed[]> {
  if (eventIds.length === 0) return [];
  return tx.$queryRaw<Owed[]>`
    SELECT event.id AS "eventId", type, octet_length(data) AS size, failed AS "replayOf"
    FROM event, LATERAL (
      SELECT bool_or(status IN ('succeeded', 'pending')) AS covered,
        max(id) FILTER (WHERE status = 'failed') AS failed, max(at) FILTER (WHERE status = 'failed') AS failed_at,
        max(id) FILTER (WHERE status = 'canceled') AS canceled, max(at) FILTER (WHERE status = 'canceled') AS canceled_at
      FROM (
        SELECT endpoint_id, id, status, finished_at AS at FROM finished_delivery WHERE event_id = event.id
        UNION ALL
        SELECT endpoint_id, id, CASE WHEN seq > ${endpoint.cutoffSeq} THEN 'pending' ELSE 'failed' END, now()
        FROM queued_delivery WHERE event_id = event.id
        ${PLANNED_ALONE}
      ) delivery WHERE endpoint_id = ${endpoint.id}
    ) history
    WHERE event.id = ANY(${eventIds}) AND covered IS NOT TRUE
      AND (canceled IS NULL OR failed > canceled AND failed_at >= canceled_at)
    ORDER BY event.id`;
}
