import type { Tx } from "@/lib/db/client";
import type { StoredAttempt } from "@/lib/schemas/attempt";
import { alongIndex, equalByRange } from "./planner";

/** The head of an endpoint's queue: the unfinished delivery that comes first in its order. */
export interface FirstQueued {
  id: string;
  endpointId: string;
  seq: bigint;
  eventType: string;
  dueAt: Date;
  attemptCount: number;
  attempts: StoredAttempt[];
}

export async function readFirstQueued(tx: Tx, endpointId: string): Promise<FirstQueued | null> {
  const [head] = await tx.$queryRaw<FirstQueued[]>`
    SELECT id, endpoint_id AS "endpointId", seq, event_type AS "eventType", due_at AS "dueAt",
      attempt_count AS "attemptCount", attempts
    FROM queued_delivery WHERE ${equalByRange("endpoint_id", endpointId)} ORDER BY endpoint_id, seq LIMIT 1`;
  return head ?? null;
}

/** Counts no further than `limit`. */
export async function countBehindHead(tx: Tx, { endpointId, seq }: FirstQueued, limit: number): Promise<number> {
  const [{ behind }] = await tx.$queryRaw<[{ behind: number }]>`
    SELECT count(*)::int AS behind FROM (
      SELECT FROM queued_delivery WHERE ${alongIndex(["endpoint_id", "seq"], ">", [endpointId, seq])}
      ORDER BY endpoint_id, seq LIMIT ${limit}
    ) waiting`;
  return behind;
}
