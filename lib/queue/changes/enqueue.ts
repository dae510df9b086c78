import { newId } from "@/lib/platform/ids";
import type { QueueTx } from "@/lib/queue/transaction";
import { wakeLanes } from "@/lib/queue/transaction";

export interface Repeat {
  eventId: string;
  endpointId: string;
  payloadFormat: string;
  /** Bringing it forward leaves its format alone. */
  keepsFormat: boolean;
  replayOf: string | null;
  background: boolean;
  /** A place from `reservePlaces`. Without one it joins the tail. */
  seq?: number;
}

/**
 * Queues stored events again, in the order given. Returns the new ids, with null where the payload
 * is gone. The share lock keeps retention and erasure off each event until the delivery that needs it is visible.
 */
export async function enqueueAgain(tx: QueueTx, repeats: readonly Repeat[]): Promise<(string | null)[]> {
  const ids = repeats.map(() => newId("del"));
  const rows = await tx.$queryRaw<{ id: string; endpoint_id: string }[]>`
    INSERT INTO queued_delivery (id, seq, event_id, endpoint_id, payload_format, keeps_format, replay_of, background,
      replayed, environment, tenant, event_type, payload_size)
    SELECT r.id, coalesce(r.seq, nextval('queued_delivery_seq_seq')), r."eventId", r."endpointId", r."payloadFormat",
      r."keepsFormat", r."replayOf", r.background, true, e.environment, e.tenant, e.type, e.size
    FROM json_to_recordset(${JSON.stringify(repeats.map((repeat, i) => ({ ...repeat, id: ids[i] })))}::json)
      AS r (id text, seq bigint, "eventId" text, "endpointId" text, "payloadFormat" text, "keepsFormat" boolean,
        "replayOf" text, background boolean)
    CROSS JOIN LATERAL (
      SELECT environment, tenant, type, octet_length(data) AS size FROM event
      WHERE id = r."eventId" AND data IS NOT NULL FOR SHARE
    ) e
    ORDER BY r.id COLLATE "C"
    RETURNING id, endpoint_id`;
  await wakeLanes(
    tx,
    rows.map((row) => row.endpoint_id),
  );
  const queued = new Set(rows.map((row) => row.id));
  return ids.map((id) => (queued.has(id) ? id : null));
}
