import type { Tx } from "@/lib/db/client";

export const BATCH = 5_000;

/** Whatever is older than these has expired. */
export interface Cutoffs {
  now: Date;
  history: Date;
  payloads: Date;
}

/** Removes at most one batch, and says whether more may be left. */
export type Sweep = (tx: Tx, cutoffs: Cutoffs) => Promise<boolean>;
