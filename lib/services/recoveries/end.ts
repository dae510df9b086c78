import type { Recovery } from "@/lib/db/client";
import { type QueueTx, wakeLanes } from "@/lib/queue/transaction";

/** False if the recovery had already ended. */
export async function endRecovery(
  tx: QueueTx,
  { id, endpointId }: Pick<Recovery, "id" | "endpointId">,
  status: "done" | "canceled",
): Promise<boolean> {
  const { count } = await tx.recovery.updateMany({
    where: { id, status: "running" },
    data: { status, finishedAt: new Date() },
  });
  await tx.recoveryStep.deleteMany({ where: { recoveryId: id } });
  // An ordered endpoint was waiting for this.
  await wakeLanes(tx, [endpointId]);
  return count > 0;
}
