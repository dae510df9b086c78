import type { Recovery, Tx } from "@/lib/db/client";
import { wakeLanes } from "@/lib/queue/lanes/wake";

/** False if the recovery had already ended. Call `runtime.wake.send()` after the commit. */
export async function endRecovery(
  tx: Tx,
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
