import { Prisma, type Recovery } from "@/lib/db/client";
import { readEndpoint, type StoredEndpoint } from "@/lib/db/endpoint-row";
import { enqueueAgain } from "@/lib/queue/changes/enqueue";
import { makeDue } from "@/lib/queue/changes/make-due";
import { moveToPlaces } from "@/lib/queue/changes/reorder";
import { type QueueTx, queueTransaction } from "@/lib/queue/transaction";
import type { Runtime } from "@/lib/runtime/context";
import { pinEndpoint } from "../endpoints/find";
import { endRecovery } from "./end";
import { addLateEvents } from "./late";
import { stillOwed } from "./owed";
import type { Step } from "./steps";
import { subscribed } from "./subscription";
import { findWaiting } from "./waiting";

/**
 * Does the next step of one recovery. A step and its removal commit together, so a restart neither loses nor repeats
 * one. The recovery that has done least goes first, so a small one never waits for a big one. A recovery waits for the
 * deliveries under its endpoint's cutoff to end, as it is to follow them with new ones.
 */
export async function advanceRecoveries(runtime: Runtime): Promise<boolean> {
  const { db } = runtime;
  if (!(await db.recovery.findFirst({ where: { status: "running" }, select: { id: true } }))) return false;

  const advanced = await queueTransaction(runtime, async (tx) => {
    const [next] = await tx.$queryRaw<{ id: string }[]>`
      SELECT r.id FROM recovery r JOIN endpoint e ON e.id = r.endpoint_id
      WHERE r.status = 'running' AND (e.disabled_reason = 'auto' OR e.deleted_at IS NOT NULL OR e.status = 'enabled'
        AND (e.cutoff_seq >= (SELECT min(seq) FROM queued_delivery WHERE endpoint_id = e.id)) IS NOT TRUE)
      ORDER BY r.queued LIMIT 1 FOR NO KEY UPDATE OF r SKIP LOCKED`;
    if (!next) return false;
    const recovery = await tx.recovery.findUniqueOrThrow({ where: next });
    await (recovery.lateSearch ? addLateEvents(tx, recovery) : takeStep(tx, recovery));
    return true;
  });
  return advanced;
}

async function takeStep(tx: QueueTx, recovery: Recovery): Promise<void> {
  const { id, endpointId } = recovery;
  const destination = await pinEndpoint(tx, endpointId);
  if (destination?.state === "paused") return;
  const endpoint = await readEndpoint(tx, endpointId);
  const [stored, next] = await tx.recoveryStep.findMany({
    where: { recoveryId: id },
    orderBy: { position: "asc" },
    take: 2,
  });
  const step = stored && { ...stored, places: stored.places as Step["places"] };
  // Places under the cutoff mean an automatic disable, though someone has enabled the endpoint since.
  if (destination?.state !== "enabled" || Object.values(step?.places ?? {}).some((seq) => seq <= endpoint.cutoffSeq)) {
    await endRecovery(tx, recovery, "canceled");
    return;
  }
  if (step) {
    if (step.eventIds.length + step.deliveryIds.length === 0) await moveToPlaces(tx, step.places);
    const queued = (await queueEvents(tx, endpoint, step)) + (await bringForward(tx, endpoint, step));
    await tx.recovery.updateMany({ where: { id }, data: { queued: { increment: queued } } });
    await tx.recoveryStep.deleteMany({ where: { recoveryId: id, position: step.position } });
  }
  if (!next) await endRecovery(tx, recovery, "done");
}

/** Checks each event again: since the survey it may have been replayed, canceled or unsubscribed from. */
async function queueEvents(tx: QueueTx, endpoint: StoredEndpoint, { eventIds, places }: Step): Promise<number> {
  if (eventIds.length === 0) return 0;
  const { id: endpointId, payloadFormat } = endpoint;
  const owed = await subscribed(tx, endpoint, await stillOwed(tx, endpoint, eventIds));
  const created = await enqueueAgain(
    tx,
    owed.map(({ eventId, replayOf }) => ({
      eventId,
      endpointId,
      keepsFormat: false,
      replayOf,
      payloadFormat,
      background: true,
      seq: places[eventId],
    })),
  );
  return created.filter(Boolean).length;
}

async function bringForward(tx: QueueTx, endpoint: StoredEndpoint, { deliveryIds }: Step): Promise<number> {
  if (deliveryIds.length === 0) return 0;
  const waiting = await findWaiting(tx, Prisma.sql`id = ANY (${deliveryIds}::text[])`);
  const ids = (await subscribed(tx, endpoint, waiting)).map(({ deliveryId }) => deliveryId);
  return makeDue(tx, endpoint.id, ids, true);
}
