import type { Pool } from "pg";
import { statement } from "@/lib/db/sql/statement";

/** A worker stops starting attempts after 5 s without the database, well before anyone takes its lanes. */
const DEAD_AFTER = "interval '15 s'";

// The new lease makes everything that the dead worker claimed pending again, without touching those rows.
// Nobody knows when it last took a turn under a rate limit, so the next turn is a whole interval away.
const freeLanes = statement<void, { lease: string }>(
  () => `
  WITH removed AS (DELETE FROM worker WHERE seen_at < now() - ${DEAD_AFTER})
  UPDATE lane SET worker_id = NULL, lease = DEFAULT, due_at = now(),
    paced_until = now() + interval '1 s' / (SELECT rate_limit_per_second FROM endpoint WHERE id = endpoint_id)
  WHERE endpoint_id = ANY (ARRAY(
    SELECT endpoint_id FROM lane
    WHERE worker_id IS NOT NULL AND worker_id NOT IN (SELECT id FROM worker WHERE seen_at >= now() - ${DEAD_AFTER})
    FOR UPDATE SKIP LOCKED))
  RETURNING lease`,
);

/** Frees the lanes of workers that died or froze, and counts them. */
export async function reclaim(pool: Pool): Promise<number> {
  return (await freeLanes(pool, undefined)).length;
}
