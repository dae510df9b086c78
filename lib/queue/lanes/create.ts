import type { Tx } from "@/lib/db/client";

/** Every endpoint has one lane, which is deleted with it. */
export async function createLane(tx: Tx, endpointId: string): Promise<void> {
  await tx.lane.createMany({ data: { endpointId } });
}
