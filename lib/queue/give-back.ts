import type { Db } from "@/lib/db/client";

/** Makes claimed deliveries pending again, with no attempt counted. */
export async function giveBack(db: Pick<Db, "queuedDelivery">, lease: number, ids: string[]): Promise<void> {
  await db.queuedDelivery.updateMany({ where: { id: { in: ids }, claim: lease }, data: { claim: null } });
}
