// Nothing is claimed for a blocked lane. A recovery blocks one while it changes what is waiting there, so that it can
// work in bounded steps. A table of its own holds the blocks, so no step locks a row that a worker writes.
import type { Tx } from "@/lib/db/client";
import { type QueueTx, wakeLanes } from "@/lib/queue/transaction";

export async function blockLane(tx: Tx, endpointId: string): Promise<void> {
  await tx.laneBlock.createMany({ data: { endpointId } });
}

export async function unblockLane(tx: QueueTx, endpointId: string): Promise<void> {
  const { count } = await tx.laneBlock.deleteMany({ where: { endpointId } });
  if (count > 0) await wakeLanes(tx, [endpointId]);
}

export async function isLaneBlocked(db: Tx, endpointId: string): Promise<boolean> {
  return (await db.laneBlock.count({ where: { endpointId } })) > 0;
}
