import { insertSelect, sameNames } from "@/lib/db/sql/columns";
import { StatementParameters } from "@/lib/db/sql/parameters";
import { newId } from "@/lib/platform/ids";
import { type QueueTx, wakeLanes } from "@/lib/queue/transaction";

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

const parameters = new StatementParameters<readonly (Repeat & { id: string })[]>();

const REPEATS = parameters.table("r", (repeats) => repeats, {
  id: ["text", (r) => r.id],
  place: ["bigint", (r) => r.seq ?? null],
  event_id: ["text", (r) => r.eventId],
  endpoint_id: ["text", (r) => r.endpointId],
  payload_format: ["text", (r) => r.payloadFormat],
  keeps_format: ["boolean", (r) => r.keepsFormat],
  replay_of: ["text", (r) => r.replayOf],
  background: ["boolean", (r) => r.background],
});

const ENQUEUE = `
  ${insertSelect("queued_delivery", {
    ...sameNames("id", "event_id", "endpoint_id", "payload_format", "keeps_format", "replay_of", "background"),
    ...sameNames("environment", "tenant", "event_type", "payload_size"),
    seq: "coalesce(place, nextval('queued_delivery_seq_seq'))",
    replayed: "true",
  })}
  FROM ${REPEATS.from}, LATERAL (
    SELECT environment, tenant, type AS event_type, octet_length(data) AS payload_size FROM event
    WHERE id = r.event_id AND data IS NOT NULL FOR SHARE
  ) e
  ORDER BY position
  RETURNING id, endpoint_id`;

/**
 * Queues stored events again, in the order given. Returns the new ids, with null where the payload
 * is gone. The share lock keeps retention and erasure off each event until the delivery that needs it is visible.
 */
export async function enqueueAgain(tx: QueueTx, repeats: readonly Repeat[]): Promise<(string | null)[]> {
  const deliveries = repeats.map((repeat) => ({ ...repeat, id: newId("del") }));
  const rows = await tx.$queryRawUnsafe<{ id: string; endpoint_id: string }[]>(
    ENQUEUE,
    ...parameters.values(deliveries),
  );
  await wakeLanes(
    tx,
    rows.map((row) => row.endpoint_id),
  );
  const queued = new Set(rows.map((row) => row.id));
  return deliveries.map(({ id }) => (queued.has(id) ? id : null));
}
