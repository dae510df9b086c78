import type { Pool, QueryConfig, QueryResultRow } from "pg";
import { isDatabaseAway } from "@/lib/db/errors";
import { keepsSessions } from "@/lib/db/pool";

const PATIENCE_MS = 5_000;

/**
 * Runs a statement that publishing or sending waits for. A database that goes silent closes no connection, so only a
 * deadline shows that it is gone. `extraMs` is for a statement that has much to do.
 * A statement with a name is planned once for each connection, so name only one whose plan no table's size affects.
 */
export async function runStatement<Row extends QueryResultRow>(
  pool: Pool,
  statement: string | { name: string; text: string },
  values: unknown[] = [],
  extraMs = 0,
): Promise<Row[]> {
  const { name, text } = typeof statement === "string" ? { name: undefined, text: statement } : statement;
  const query: QueryConfig & { query_timeout: number } = {
    name: keepsSessions(pool) ? name : undefined,
    text,
    values,
    query_timeout: PATIENCE_MS + extraMs,
  };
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
