import { setTimeout as sleep } from "node:timers/promises";
import { Prisma, type Tx } from "@/lib/db/client";
import { removePreviews, withoutPreviews } from "@/lib/queue/previews";
import type { QueueTx } from "@/lib/queue/transaction";
import { cancelForEvent } from "./finish";

const RETRY_MS = 20;

/**
 * Locks all of an event's queued deliveries, or none. Waiting for one that a worker is recording could
 * deadlock, and would miss its retry, which is a new row.
 */
async function tryToLock(tx: Tx, eventId: string): Promise<boolean> {
  const [{ complete }] = await tx.$queryRaw<[{ complete: boolean }]>`
    WITH locked AS (SELECT FROM queued_delivery WHERE event_id = ${eventId} FOR UPDATE SKIP LOCKED)
    SELECT (SELECT count(*) FROM locked) = (SELECT count(*) FROM queued_delivery WHERE event_id = ${eventId}) AS complete`;
  if (!complete) await tx.$executeRaw`ROLLBACK TO SAVEPOINT locking`;
  return complete;
}

/**
 * Erases an event's payload, cancels what waits to send it, and removes every preview. A claimed delivery keeps the
 * mark, and so ends with no retry and no preview when its worker reports on it. False if the payload was gone already.
 */
export async function eraseEvent(tx: QueueTx, eventId: string): Promise<boolean> {
  // This waits for any replay that holds the event, so the cancelling below sees that delivery too.
  const erased = await tx.event.updateMany({ where: { id: eventId, data: { not: null } }, data: { data: null } });
  if (erased.count === 0) return false;
  await tx.$executeRaw`SAVEPOINT locking`;
  while (!(await tryToLock(tx, eventId))) await sleep(RETRY_MS);
  await tx.$executeRaw`
    UPDATE queued_delivery SET erased = true, attempts = ${Prisma.raw(withoutPreviews("attempts::text"))}::json
    WHERE event_id = ${eventId}`;
  await cancelForEvent(tx, eventId);
  await removePreviews(tx, Prisma.sql`event_id = ${eventId}`);
  return true;
}
