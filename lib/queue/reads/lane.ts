import type { Lane, Tx } from "@/lib/db/client";

const FRONT_ROWS = 2_000;

export type StoredLane = Lane;

export function readLane(tx: Tx, endpointId: string): Promise<StoredLane | null> {
  return tx.lane.findUnique({ where: { endpointId } });
}

/** Claims go to what was due first, so the front of the queue is enough, however long the rest is. */
export async function countClaimed(tx: Tx, { endpointId, lease }: StoredLane): Promise<number> {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM unnest(ARRAY[false, true]) kind, LATERAL (
      SELECT claim FROM queued_delivery WHERE endpoint_id = ${endpointId} AND background = kind
      ORDER BY due_at LIMIT ${FRONT_ROWS}
    ) front
    WHERE claim = ${lease}`;
  return count;
}
