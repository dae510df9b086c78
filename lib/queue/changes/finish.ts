import { Prisma, type Tx } from "@/lib/db/client";
import { IS_PENDING } from "@/lib/queue/fragments";
import { MOVE_ENDED_TO_HISTORY } from "@/lib/queue/move-to-history";
import { type QueueTx, signalAfterCommit } from "@/lib/queue/transaction";

/**
 * Ends the pending deliveries `q` that match `where`, with no further attempt, and returns how many.
 * Their lanes are woken, because one of them may have been holding back an ordered endpoint.
 * This alone is for a lane's own holder, which needs no signal.
 */
export async function finishUnsignalled(tx: Tx, where: Prisma.Sql, status: Prisma.Sql): Promise<number> {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    WITH ended AS (
      DELETE FROM queued_delivery q WHERE ${where} AND ${Prisma.raw(IS_PENDING)} RETURNING q.*, ${status} AS status
    ),
    woken AS (INSERT INTO wakeup (endpoint_id) SELECT DISTINCT endpoint_id FROM ended),
    ${Prisma.raw(MOVE_ENDED_TO_HISTORY)}
    SELECT count(*)::int FROM ended`;
  return count;
}

export async function finishPending(tx: QueueTx, where: Prisma.Sql, status: Prisma.Sql): Promise<number> {
  const count = await finishUnsignalled(tx, where, status);
  if (count > 0) signalAfterCommit(tx);
  return count;
}

export const CANCELED = Prisma.sql`'canceled'::text`;

/** Cancels those of the deliveries that are pending, and counts them. */
export function cancelPending(tx: QueueTx, ids: string[]): Promise<number> {
  return finishPending(tx, Prisma.sql`id = ANY (${ids}::text[])`, CANCELED);
}

export function cancelForEvent(tx: QueueTx, eventId: string): Promise<number> {
  return finishPending(tx, Prisma.sql`event_id = ${eventId}`, CANCELED);
}

/** Fails up to `limit` deliveries that have been due since before `cutoff`, on endpoints paused since before it. */
export function failPausedTooLong(tx: QueueTx, cutoff: Date, limit: number): Promise<number> {
  const overdue = Prisma.sql`id = ANY (ARRAY(
    SELECT waiting.id FROM endpoint e
    CROSS JOIN LATERAL (
      SELECT id FROM queued_delivery
      WHERE endpoint_id = e.id AND background IN (false, true) AND due_at < ${cutoff} LIMIT ${limit}
    ) waiting
    WHERE e.state = 'paused' AND e.created_at < ${cutoff} AND NOT EXISTS (
      SELECT FROM endpoint_revision
      WHERE endpoint_id = e.id AND 'status' = ANY (changed) AND created_at >= ${cutoff})
    LIMIT ${limit}))`;
  return finishPending(tx, overdue, Prisma.sql`'failed'::text`);
}
