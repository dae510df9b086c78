import type { Pool, QueryConfig, QueryResultRow } from "pg";
import { isDatabaseAway } from "@/lib/db/errors";

const PATIENCE_MS = 5_000;

/**
 * Runs a statement that publishing or sending waits for. A database that goes silent closes no connection, so only a
 * deadline shows that it is gone. `extraMs` is for a statement that has much to do.
 */
export async function ask<Row extends QueryResultRow>(
  pool: Pool,
  text: string,
  values: unknown[] = [],
  extraMs = 0,
): Promise<Row[]> {
  const query: QueryConfig & { query_timeout: number } = { text, values, query_timeout: PATIENCE_MS + extraMs };
  try {
    return (await pool.query<Row>(query)).rows;
  } catch (error) {
    if (isDatabaseAway(error)) dropIdleConnections(pool);
    throw error;
  }
}

/** They are likely dead too, and finding that out would take a deadline for each. */
function dropIdleConnections(pool: Pool): void {
  for (let idle = pool.idleCount - pool.waitingCount; idle > 0; idle--) {
    pool.connect((_error, client) => client?.release(true));
  }
}
