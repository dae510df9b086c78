import { Prisma } from "@/lib/db/client";
import type { QueueTx } from "@/lib/queue/transaction";

export const SWEEP_BATCH = 5_000;

/** Whatever is older than these has expired. While no retention is stored its cutoff is in 1970, so nothing has. */
export interface Cutoffs {
  now: Date;
  history: Date;
  payloads: Date;
}

/** Removes at most one batch, and says whether more may be left. */
export type Sweep = (tx: QueueTx, cutoffs: Cutoffs) => Promise<boolean>;

/** A statement that deletes one batch of the rows that match `where`, in the order of `column`. */
export function deleteOldest(table: string, where: Prisma.Sql, column: string): Prisma.Sql {
  const name = Prisma.raw(table);
  return Prisma.sql`
    DELETE FROM ${name} WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM ${name} WHERE ${where} ORDER BY ${Prisma.raw(column)} LIMIT ${SWEEP_BATCH}))`;
}
