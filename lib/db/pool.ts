import type { EventEmitter } from "node:events";
import { Pool } from "pg";
import { DatabaseClient } from "./connect/database-client";
import { readDatabaseUrl } from "./connect/url";
import { isDiskFull } from "./errors";

const POOL_SIZE = 12;
export const CONNECT_TIMEOUT_MS = 3_000;
/** Ends the wait on a connection that went silent. Nothing Hookwell asks for should take nearly this long. */
export const QUERY_TIMEOUT_MS = 30_000;
/** A connection keeps the `synchronous_commit` that it began with, so a busy one must end some time. */
const LIFETIME_SECONDS = 600;
const CRASH_FOLLOWS_WITHIN_MS = 60_000;

/** What a pool's connections have seen. */
interface Findings {
  schema?: string;
  direct?: boolean;
  diskFull?: { error: Error; at: number; stoppedServer?: boolean };
}

/** Kept on the pool, since Next bundles several copies of this module that share one. */
type WatchedPool = Pool & { findings?: Findings };

export function createPool(databaseUrl: string): Pool {
  const url = readDatabaseUrl(databaseUrl);
  const found: Findings = {};
  const pool: WatchedPool = new Pool({
    Client: class extends DatabaseClient {
      constructor() {
        super(url, { connectTimeoutMs: CONNECT_TIMEOUT_MS, queryTimeoutMs: QUERY_TIMEOUT_MS, inPool: true });
        (this as EventEmitter).on("connectFailed", (error: Error) => blameFullDisk(found, error));
      }
    },
    onConnect: (client) => (client as DatabaseClient).setUpSession(found.schema),
    max: POOL_SIZE,
    connectionTimeoutMillis: url.connectTimeoutMs ?? CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: 60_000,
    maxLifetimeSeconds: LIFETIME_SECONDS,
  });
  pool.findings = found;
  pool.on("connect", (client) => {
    if (!(client instanceof DatabaseClient)) return;
    if (found.diskFull) found.diskFull.stoppedServer = false;
    found.schema ??= client.session.schema;
    found.direct = found.direct !== false && !client.session.pooled;
    client.connection.on("errorMessage", (error: Error) => {
      if (isDiskFull(error)) found.diskFull = { error, at: performance.now() };
    });
  });
  // A session that began read-only can stay so after the database has turned writable, so it is not used twice.
  pool.on("release", (_error, client) => {
    if (client instanceof DatabaseClient && client.session.readOnly) void client.end();
  });
  return pool;
}

/** With no room for its log, PostgreSQL crashes, and then refuses connections without saying why. */
function blameFullDisk({ diskFull }: Findings, connectError: Error): void {
  if (!diskFull) return;
  diskFull.stoppedServer ||= performance.now() - diskFull.at < CRASH_FOLLOWS_WITHIN_MS;
  if (diskFull.stoppedServer) connectError.cause ??= diskFull.error;
}

/** Whether the pool's connections each keep one session. Behind a pooler they may not, and so lose what they prepare. */
export function keepsSessions(pool: WatchedPool): boolean {
  return pool.findings?.direct ?? false;
}

/** The schema that holds the tables. Connects if no connection has yet. */
export async function schemaOf(pool: WatchedPool): Promise<string | undefined> {
  if (!pool.findings?.schema) (await pool.connect()).release();
  return pool.findings?.schema;
}

/** The error of a statement that failed for lack of space within the last `ms`, if one did. */
export function recentDiskFull(pool: WatchedPool, ms: number): Error | undefined {
  const last = pool.findings?.diskFull;
  return last && performance.now() - last.at < ms ? last.error : undefined;
}
