import { Prisma, type Tx } from "@/lib/db/client";
import { CUTOFF, CUTOFF_STATUS, IS_PENDING } from "@/lib/queue/fragments";
import { readFirstQueued } from "@/lib/queue/reads/head";
import { limitStoppingEarly } from "@/lib/queue/reads/planner";
import { type QueueTx, wakeLanes } from "@/lib/queue/transaction";
import { finishPending } from "./finish";

const SWEEP_SIZE = 1_000;

/** Ends some of the deliveries under an endpoint's cutoff. True if more may remain. */
export async function sweepCutOff(tx: QueueTx, endpointId: string): Promise<boolean> {
  const ofEndpoint = (value: string): Prisma.Sql =>
    Prisma.sql`(SELECT ${Prisma.raw(value)} FROM endpoint e WHERE e.id = ${endpointId})`;
  const oldest = Prisma.sql`id = ANY (ARRAY(
    SELECT id FROM queued_delivery q
    WHERE endpoint_id = ${endpointId} AND seq <= ${ofEndpoint(CUTOFF)} AND ${Prisma.raw(IS_PENDING)}
    ORDER BY seq ${limitStoppingEarly(SWEEP_SIZE)}))`;
  return (await finishPending(tx, oldest, ofEndpoint(CUTOFF_STATUS))) === SWEEP_SIZE;
}

/** Whether deliveries under the endpoint's cutoff have still to end. */
export async function hasCutOffDeliveries(tx: Tx, endpoint: { id: string; cutoffSeq: number }): Promise<boolean> {
  const head = await readFirstQueued(tx, endpoint.id);
  return head !== null && head.seq <= endpoint.cutoffSeq;
}

/**
 * Gives up all that is now queued for an endpoint that this transaction deleted or auto-disabled. The first deliveries
 * end here and the lane's holder ends the rest, so the call is quick however long the queue is.
 */
export async function cutOff(tx: QueueTx, endpointId: string): Promise<void> {
  await tx.$executeRaw`UPDATE endpoint SET cutoff_seq = nextval('queued_delivery_seq_seq') WHERE id = ${endpointId}`;
  await sweepCutOff(tx, endpointId);
  await wakeLanes(tx, [endpointId]);
}
