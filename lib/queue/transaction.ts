// A lane sleeps until it is woken. So a change to an endpoint or its queue leaves a wake-up row, and once that has
// committed, a signal tells the workers to look. The types see to it that neither is forgotten.
import { type Db, type Tx, transaction } from "@/lib/db/client";
import type { WakeSignal } from "@/lib/platform/wake";

declare const signals: unique symbol;

/** A transaction that signals the workers after its commit. Whatever wakes a lane asks for one. */
export type QueueTx = Tx & { [signals]: true };

const woken = new WeakSet<Tx>();

export async function queueTransaction<Result>(
  { db, wake }: { db: Db; wake: WakeSignal },
  work: (tx: QueueTx) => Promise<Result>,
): Promise<Result> {
  const { tx, result } = await transaction(db, async (tx) => ({ tx, result: await work(tx as QueueTx) }));
  if (woken.has(tx)) wake.send();
  return result;
}

export async function wakeLanes(tx: QueueTx, endpointIds: readonly string[]): Promise<void> {
  if (endpointIds.length === 0) return;
  await tx.wakeup.createMany({ data: [...new Set(endpointIds)].map((endpointId) => ({ endpointId })) });
  signalAfterCommit(tx);
}

/** For a statement that inserts its own wake-up rows. */
export function signalAfterCommit(tx: QueueTx): void {
  woken.add(tx);
}
