import type { Tx } from "@/lib/db/client";

const FRONT_ROWS = 2_000;

/** An endpoint's unfinished delivery with the lowest sequence number. */
export async function readHead(tx: Tx, endpointId: string): Promise<{ id: string; seq: number } | undefined> {
  const [head] = await tx.$queryRaw<{ id: string; seq: number }[]>`
    SELECT id, q.seq::float8 FROM queued_delivery q WHERE endpoint_id = ${endpointId} ORDER BY q.seq LIMIT 1`;
  return head;
}

/** Claims go to what was due first, so the front of the queue is enough, however long the rest is. */
export async function countClaimed(
  tx: Tx,
  { endpointId, lease }: { endpointId: string; lease: bigint },
): Promise<number> {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM unnest(ARRAY[false, true]) kind, LATERAL (
      SELECT claim FROM queued_delivery WHERE endpoint_id = ${endpointId} AND background = kind
      ORDER BY due_at LIMIT ${FRONT_ROWS}
    ) front
    WHERE claim = ${lease}`;
  return count;
}
