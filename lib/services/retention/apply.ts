import { Prisma, type Tx } from "@/lib/db/client";
import { sweepDeletedEndpoints, sweepPaused } from "@/lib/history/retention/endpoints";
import {
  rewindPayloads,
  sweepDeliveries,
  sweepEvents,
  sweepPayloads,
  sweepPreviews,
  sweepReleasedPayloads,
} from "@/lib/history/retention/events";
import type { Cutoffs, Sweep } from "@/lib/history/retention/sweep";
import { sweepHourTotals, sweepMinuteTotals } from "@/lib/history/retention/totals";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Runtime } from "@/lib/runtime/context";
import { readRetention } from "@/lib/runtime/installation/retention";
import { DAY_MS } from "@/lib/schemas/durations";
import { sweepIdempotencyKeys, sweepOperations } from "./leftovers";

/** Each waits for those before it to catch up, so that no payload is erased a moment before its event is deleted. */
const IN_TURN: Sweep[] = [
  sweepDeliveries,
  sweepEvents,
  rewindPayloads,
  sweepReleasedPayloads,
  sweepPayloads,
  sweepPreviews,
];

/** `sweepPaused` is last, because the workers wait on what it locks. */
const INDEPENDENT: Sweep[] = [
  sweepIdempotencyKeys,
  sweepMinuteTotals,
  sweepHourTotals,
  sweepOperations,
  sweepDeletedEndpoints,
  sweepPaused,
];

const LOCK = Prisma.sql`hashtext('hookwell retention'), hashtext(current_schema())`;

/** Retention locks deliveries and then their event. A transaction that goes the other way keeps it out until it ends. */
export async function holdOffRetention(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(${LOCK})`;
}

/** Removes one batch of each thing that has expired, and says whether more is left. One worker does so at a time. */
export function applyRetention(runtime: Runtime): Promise<boolean> {
  return queueTransaction(runtime, async (tx) => {
    const [{ mine, now }] = await tx.$queryRaw<[{ mine: boolean; now: Date }]>`
      SELECT pg_try_advisory_xact_lock(${LOCK}) AS mine, now()`;
    if (!mine) return false;
    const daysAgo = (days: number): Date => new Date(Math.max(now.getTime() - days * DAY_MS, 0));
    const { history, payloads } = await readRetention(tx);
    const cutoffs: Cutoffs = { now, history: daysAgo(history), payloads: daysAgo(payloads) };

    let more = false;
    for (const sweep of IN_TURN) more ||= await sweep(tx, cutoffs);
    for (const sweep of INDEPENDENT) more = (await sweep(tx, cutoffs)) || more;
    return more;
  });
}
