// A publish holds a write lock on the table of events from before it checks its routes until it commits. That lock
// stops no other publish, but it can be seen, and so a recovery can wait for those that were routed before it began.
import type { Tx } from "@/lib/db/client";

/** Names the transactions that are writing events now. It takes no lock, so none of them waits. */
export async function findOpenPublishes(db: Tx): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT virtualtransaction AS id FROM pg_locks
    WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
      AND relation = 'event'::regclass AND mode = 'RowExclusiveLock'`;
  return rows.map(({ id }) => id);
}
