import { expect } from "vitest";
import { withConnection } from "@/lib/db/connection";
import type { Instance } from "./instance";

const WAITING = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;

/** Holds the lock that `sql` takes while `work` runs, which stops another caller half way, at a known statement. */
export function whileLocked<T>(
  { runtime }: Instance,
  sql: string,
  work: (untilWaiting: (callers: number) => Promise<void>) => Promise<T>,
): Promise<T> {
  return withConnection(runtime.settings.databaseUrl, async (holder) => {
    await holder.query(`BEGIN; ${sql}`);
    return work((callers) => expect.poll(async () => (await runtime.pool.query(WAITING)).rowCount).toBe(callers));
  });
}
