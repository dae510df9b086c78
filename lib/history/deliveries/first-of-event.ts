import type { Db } from "@/lib/db/client";

/** An event's earliest delivery to each of these endpoints. One statement, so none is lost between the two tables. */
export async function readFirstDeliveries(
  db: Db,
  eventId: string,
  endpointIds: string[],
): Promise<Map<string, { id: string; replayed: boolean }>> {
  const rows = await db.$queryRaw<{ endpointId: string; id: string; replayed: boolean }[]>`
    WITH deliveries AS MATERIALIZED (
      SELECT endpoint_id, id, replayed FROM queued_delivery WHERE event_id = ${eventId}
      UNION ALL
      SELECT endpoint_id, id, replayed FROM finished_delivery WHERE event_id = ${eventId}
    )
    SELECT DISTINCT ON (endpoint_id) endpoint_id AS "endpointId", id, replayed
    FROM deliveries WHERE endpoint_id = ANY(${endpointIds}) ORDER BY endpoint_id, id`;
  return new Map(rows.map((row) => [row.endpointId, row]));
}
