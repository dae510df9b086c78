import { describeOutage, hasSqlState } from "@/lib/db/errors";
import { recentDiskFull } from "@/lib/db/pool";
import type { Runtime } from "@/lib/runtime/context";
import { logOutage } from "@/lib/runtime/outage-log";

const PATIENCE_MS = 3_000;
/** A quota, or another tablespace, can refuse rows while the probe still finds room. */
const DISK_FULL_FOR_MS = 5_000;
const OVER_TEMP_FILE_LIMIT = "53400";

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

/** Why events cannot be stored now, or null. Anyone may ask, so callers share one query and cannot exhaust the pool. */
export function createReadinessCheck({ pool, log }: Runtime): () => Promise<string | null> {
  async function check(): Promise<string | null> {
    const error =
      recentDiskFull(pool, DISK_FULL_FOR_MS) ??
      (await pool.query(PROBE).then(
        () => null,
        (failure: unknown) => failure,
      ));
    if (!error || hasSqlState(error, OVER_TEMP_FILE_LIMIT)) return null;
    logOutage(log, error, "The health check fails");
    return describeOutage(error);
  }

  let running: Promise<string | null> | undefined;
  return () => {
    running ??= check().finally(() => {
      running = undefined;
    });
    return running;
  };
}
