import type { Tx } from "@/lib/db/client";

/** False if the recovery had already ended. */
export async function endRecovery(tx: Tx, id: string, status: "done" | "canceled"): Promise<boolean> {
  const { count } = await tx.recovery.updateMany({
    where: { id, status: "running" },
    data: { status, finishedAt: new Date() },
  });
  await tx.recoveryStep.deleteMany({ where: { recoveryId: id } });
  return count > 0;
}
