import type { QueueTx } from "@/lib/queue/transaction";

export const BATCH = 5_000;

/** Whatever is older than these has expired. While no retention is stored its cutoff is in 1970, so nothing has. */
export interface Cutoffs {
  now: Date;
  history: Date;
  payloads: Date;
}

/** Removes at most one batch, and says whether more may be left. */
export type Sweep = (tx: QueueTx, cutoffs: Cutoffs) => Promise<boolean>;
