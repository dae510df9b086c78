import type { Pool } from "pg";

const PATIENCE_MS = 3_000;

/**
 * Leaves nothing behind. The INSERT adds no row, but needs the table, the right to write and a writable server. The
 * series overflows into a temporary file of 140 kB beside the tables, which needs free space as a new row may not.
 * A failure leaves the transaction open, so that a pooler too drops the session, which may be stuck read-only.
 */
const PROBE = {
  text: `BEGIN;
    SET LOCAL statement_timeout = ${PATIENCE_MS}; SET LOCAL work_mem = '64kB'; SET LOCAL temp_tablespaces = '';
    INSERT INTO event (id) SELECT '' WHERE false;
    SELECT count(*) FROM generate_series(1, 10000);
    COMMIT`,
  query_timeout: PATIENCE_MS,
};

/** Rejects if an event could not be stored now. */
export async function probeIntake(pool: Pool): Promise<void> {
  await pool.query(PROBE);
}
