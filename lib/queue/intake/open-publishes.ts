// A publish holds a write lock on the table of events from before it checks its routes until it commits. That lock
// stops no other publish, but it can be seen, and so a recovery can wait for those that were routed before it began.
import { setTimeout as sleep } from "node:timers/promises";
import type { Tx } from "@/lib/db/client";
import { Refusal } from "@/lib/schemas/errors";

const PATIENCE_MS = 10_000;
const POLL_MS = 10;

/** Waits until the publishes that are being stored now have ended. It takes no lock, so later ones never wait. */
export async function awaitPublishes(db: Tx): Promise<void> {
  const findWriters = async (): Promise<string[]> => {
    const rows = await db.$queryRaw<{ id: string }[]>`
      SELECT virtualtransaction AS id FROM pg_locks
      WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND relation = 'event'::regclass AND mode = 'RowExclusiveLock'`;
    return rows.map(({ id }) => id);
  };
  const deadline = performance.now() + PATIENCE_MS;
  for (let writers = await findWriters(); writers.length > 0; ) {
    if (performance.now() > deadline) {
      throw new Refusal("service_unavailable", "A write to the events has been open for too long. Try again shortly.");
    }
    await sleep(POLL_MS);
    const current = await findWriters();
    writers = writers.filter((id) => current.includes(id));
  }
}
