import { PrismaPg } from "@prisma/adapter-pg";
import { type ClientBase, Pool } from "pg";
import type { Logger } from "pino";
import { DATABASE_TIME_SQL, noteDatabaseTime } from "@/lib/platform/clock";
import { Prisma, PrismaClient } from "./generated/client";

export * from "./generated/client";

export type Db = PrismaClient;
export type Tx = Prisma.TransactionClient;

const POOL_SIZE = 12;
const CONNECT_TIMEOUT_MS = 3_000;
/** Ends the wait on a connection that went silent. Nothing Hookwell asks for should take nearly this long. */
const QUERY_TIMEOUT_MS = 30_000;
/**
 * Prisma writes and reads times without an offset, so it must see UTC whatever the server's zone. PgBouncer carries
 * the first two from one server connection to the next. Compiling a query costs more than any of ours takes.
 */
const SESSION_SETTINGS = "SET TIME ZONE 'UTC'; SET DateStyle = 'ISO'; SET jit = off";

const directPools = new WeakMap<Pool, boolean>();

/** Whether the pool's connections each keep one session. Behind a pooler they may not, and so lose what they prepare. */
export function keepsSessions(pool: Pool): boolean {
  return directPools.get(pool) ?? false;
}

async function setUpSession(pool: Pool, client: ClientBase & { processID?: number }): Promise<void> {
  await client.query(SESSION_SETTINGS);
  // A pooler makes up the process id that it announces, as it has no one backend to name.
  const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
  directPools.set(pool, directPools.get(pool) !== false && rows[0]?.pid === client.processID);
}

export function openDatabase(url: string, log: Logger): { db: Db; pool: Pool } {
  const pool: Pool = new Pool({
    connectionString: url,
    application_name: "hookwell",
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    idleTimeoutMillis: 60_000,
    keepAlive: true,
    onConnect: (client) => setUpSession(pool, client),
  });
  pool.on("error", (error) => log.debug({ err: error.message }, "An idle database connection closed"));
  // A connection that breaks while checked out fails its query, and also emits an event that must not go unheard.
  pool.on("connect", (client) => client.on("error", () => {}));
  return { db: new PrismaClient({ adapter: new PrismaPg(pool) }), pool };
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
