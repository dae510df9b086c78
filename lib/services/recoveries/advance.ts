import { type Tx, transaction } from "@/lib/db/client";
import { enqueueAgain } from "@/lib/queue/enqueue";
import { makeDue } from "@/lib/queue/make-due";
import type { Runtime } from "../context";
import { holdEndpoint } from "../deliveries/send-again";
import { endRecovery } from "./end";
import { stillOwed } from "./owed";

/**
 * Does the next step of one recovery. A step and its removal commit together, so a restart neither loses nor repeats
 * one. The recovery that has done least goes first, so a small one never waits for a big one.
 */
export async function advanceRecoveries({ db, wake }: Runtime): Promise<boolean> {
  if (!(await db.recovery.findFirst({ where: { status: "running" }, select: { id: true } }))) return false;

  const advanced = await transaction(db, async (tx) => {
    const [recovery] = await tx.$queryRaw<{ id: string; endpointId: string }[]>`
      SELECT r.id, e.id AS "endpointId" FROM recovery r JOIN endpoint e ON e.id = r.endpoint_id
      WHERE r.status = 'running' AND (e.status = 'enabled' OR e.disabled_reason = 'auto' OR e.deleted_at IS NOT NULL)
      ORDER BY r.queued LIMIT 1 FOR NO KEY UPDATE OF r SKIP LOCKED`;
    if (recovery) await takeStep(tx, recovery.id, recovery.endpointId);
    return recovery !== undefined;
  });
  if (advanced) wake.send();
  return advanced;
}

async function takeStep(tx: Tx, id: string, endpointId: string): Promise<void> {
  const destination = await holdEndpoint(tx, endpointId);
  if (destination?.state === "paused") return;
  if (destination?.state !== "enabled") {
    await endRecovery(tx, id, "canceled");
    return;
  }
  const [step, next] = await tx.recoveryStep.findMany({
    where: { recoveryId: id },
    orderBy: { position: "asc" },
    take: 2,
  });
  if (step) {
    // Checked again, because someone may have replayed an event since the recovery began.
    const owed = await stillOwed(tx, endpointId, step.eventIds);
    const created = await enqueueAgain(
      tx,
      owed.map(({ eventId, replayOf, payloadFormat }) => ({
        eventId,
        endpointId,
        replayOf,
        payloadFormat: payloadFormat ?? destination.payloadFormat,
        background: true,
      })),
    );
    const queued = created.filter(Boolean).length + (await makeDue(tx, step.deliveryIds, true));
    await tx.recovery.updateMany({ where: { id }, data: { queued: { increment: queued } } });
    await tx.recoveryStep.deleteMany({ where: { recoveryId: id, position: step.position } });
  }
  if (!next) await endRecovery(tx, id, "done");
}
