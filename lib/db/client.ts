import { PrismaPg } from "@prisma/adapter-pg";
import type { Pool } from "pg";
import type { Logger } from "pino";
import { DATABASE_TIME_SQL, noteDatabaseTime } from "@/lib/platform/clock";
import { Prisma, PrismaClient } from "./generated/client";
import { CONNECT_TIMEOUT_MS, createPool, QUERY_TIMEOUT_MS, schemaOf } from "./pool";

export * from "./generated/client";

export type Db = PrismaClient;
export type Tx = Prisma.TransactionClient;

export function openDatabase(url: string, log: Logger): { db: Db; pool: Pool } {
  const pool = createPool(url);
  pool.on("error", (error) => log.debug({ err: error.message }, "An idle database connection closed"));
  const adapter = new PrismaPg(pool);
  // Prisma names the schema in every query, and only the database can say which it is. It asks again after a failure.
  adapter.connect = async () => new PrismaPg(pool, { schema: await schemaOf(pool) }).connect();
  return { db: new PrismaClient({ adapter }), pool };
}

/**
 * The server ends a transaction whose process has frozen, so that its locks cannot stop the others.
 * Ids made in a transaction carry the database's time, as it begins by reading that.
 */
export function transaction<T>(
  db: Db,
  work: (tx: Tx) => Promise<T>,
  isolationLevel?: Prisma.TransactionIsolationLevel,
): Promise<T> {
  return db.$transaction(
    async (tx) => {
      const askedAt = performance.now();
      const [{ time }] = await tx.$queryRaw<[{ time: number }]>`
        SELECT set_config('idle_in_transaction_session_timeout', '10s', true), ${Prisma.raw(DATABASE_TIME_SQL)} AS time`;
      noteDatabaseTime(time, askedAt);
      return work(tx);
    },
    { maxWait: CONNECT_TIMEOUT_MS + 1_000, timeout: QUERY_TIMEOUT_MS, isolationLevel },
  );
}
