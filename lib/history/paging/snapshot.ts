import { type Db, type Tx, transaction } from "@/lib/db/client";

/** Reads one moment, so a delivery that moves from the queue to the history meanwhile is seen exactly once. */
export function snapshot<Result>(db: Db, read: (tx: Tx) => Promise<Result>): Promise<Result> {
  return transaction(db, read, "RepeatableRead");
}
