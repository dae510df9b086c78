import type { Pool } from "pg";

/** Names include the schema, since behind a pooler VACUUM runs without Hookwell's search path. */
const CHURNING = `
  SELECT format('%I.%I', schemaname, relname) AS name FROM pg_stat_user_tables
  WHERE relid IN ('queued_delivery'::regclass, 'wakeup'::regclass, 'lane'::regclass)
    AND greatest(n_dead_tup, n_ins_since_vacuum) > 20000 + n_live_tup / 2`;

/** Autovacuum comes once a minute, by which time a busy queue has half a million dead rows in front of its live ones. */
export async function vacuumQueue({ pool }: { pool: Pool }): Promise<void> {
  const { rows } = await pool.query<{ name: string }>(CHURNING);
  for (const { name } of rows) await pool.query(`VACUUM (SKIP_LOCKED, PARALLEL 0) ${name}`);
}
