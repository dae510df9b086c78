import type { Tx } from "@/lib/db/client";

export interface Owed {
  eventId: string;
  hasPayload: boolean;
  /** The event's latest failed delivery to the endpoint, if any, and its format. */
  replayOf: string | null;
  payloadFormat: string | null;
}

/**
 * Those of the events that have neither reached the endpoint nor are on their way there, oldest first.
 * `OFFSET 0` keeps the planner on the event's few deliveries and off the endpoint's whole backlog.
 */
export function stillOwed(tx: Tx, endpointId: string, eventIds: string[]): Promise<Owed[]> {
  return tx.$queryRaw<Owed[]>`
    SELECT event.id AS "eventId", data IS NOT NULL AS "hasPayload", "replayOf", "payloadFormat"
    FROM event, LATERAL (
      SELECT bool_or(status = 'succeeded') AS arrived, max(id) FILTER (WHERE status = 'failed') AS "replayOf",
        (array_agg(payload_format ORDER BY id DESC) FILTER (WHERE status = 'failed'))[1] AS "payloadFormat"
      FROM finished_delivery WHERE event_id = event.id AND endpoint_id = ${endpointId}
    ) history
    WHERE event.id = ANY(${eventIds}) AND arrived IS NOT TRUE AND NOT EXISTS (
      SELECT FROM (SELECT endpoint_id FROM queued_delivery WHERE event_id = event.id OFFSET 0) queued
      WHERE endpoint_id = ${endpointId})
    ORDER BY event.id`;
}
