import type { Pool, QueryConfig, QueryResultRow } from "pg";
import { isDatabaseAway } from "@/lib/db/errors";
import { keepsSessions } from "@/lib/db/pool";
import { StatementParameters } from "./parameters";

const PATIENCE_MS = 5_000;

/** `extraMs` lengthens the deadline, for a call that has much to do. */
export type Statement<Input, Row> = (pool: Pool, input: Input, extraMs?: number) => Promise<Row[]>;

/**
 * Defines a statement that publishing or sending waits for. `write` runs once, and returns the text. Each call has a
 * deadline, because a database that goes silent closes no connection.
 * A statement with a `name` is planned once for each connection, so name only one whose plan no table's size affects.
 */
export function statement<Input, Row extends QueryResultRow = never>(
  write: (parameters: StatementParameters<Input>) => string,
  { name }: { name?: string } = {},
): Statement<Input, Row> {
  const parameters = new StatementParameters<Input>(name !== undefined);
  const text = write(parameters);
  return async (pool, input, extraMs = 0) => {
    const query: QueryConfig & { query_timeout: number } = {
      name: keepsSessions(pool) ? name : undefined,
      text,
      values: parameters.values(input),
      query_timeout: PATIENCE_MS + extraMs,
    };
    try {
      return (await pool.query<Row>(query)).rows;
    } catch (error) {
      if (isDatabaseAway(error)) dropIdleConnections(pool);
      throw error;
    }
  };
}

/** They are likely dead too, and finding that out would take a deadline for each. */
function dropIdleConnections(pool: Pool): void {
  for (let idle = pool.idleCount - pool.waitingCount; idle > 0; idle--) {
    pool.connect((_error, client) => client?.release(true));
  }
}
