import type { Pool } from "pg";
import { textArray } from "@/lib/db/sql/parameters";
import { runStatement } from "@/lib/db/sql/run-statement";
import { msUntil } from "@/lib/queue/fragments";

export interface LaneUpdate {
  endpointId: string;
  lease: number;
  /** The endpoint's current version. */
  version: number;
  holdInMs: number | null;
  pacedInMs: number | null;
}

// A wake-up is deleted only by the worker that holds its lane, in the statement that tells that worker about it.
const TAKE_LANES = `
  WITH woken AS (SELECT DISTINCT endpoint_id FROM wakeup),
  taken AS (
    UPDATE lane SET worker_id = $1, lease = DEFAULT, due_at = NULL
    WHERE endpoint_id = ANY (ARRAY(
      SELECT endpoint_id FROM lane
      WHERE worker_id IS NULL AND endpoint_id <> ALL ($2::text[]) AND endpoint_id = ANY (ARRAY(
        SELECT * FROM woken UNION ALL (SELECT endpoint_id FROM lane WHERE due_at <= now() ORDER BY due_at LIMIT 2 * $3)))
      LIMIT $3 FOR UPDATE SKIP LOCKED))
    RETURNING *
  ),
  mine AS (
    SELECT * FROM taken UNION ALL
    SELECT * FROM lane WHERE endpoint_id = ANY (ARRAY(SELECT * FROM woken)) AND worker_id = $1
  ),
  updated AS (DELETE FROM wakeup WHERE (endpoint_id IN (SELECT endpoint_id FROM mine)) IS TRUE)
  SELECT endpoint_id AS "endpointId", lease::float8, (SELECT version FROM endpoint WHERE id = endpoint_id),
    ${msUntil("hold_until")} AS "holdInMs", ${msUntil("paced_until")} AS "pacedInMs"
  FROM mine`;

/** Takes up to `limit` free lanes that have work. Returns them, and the worker's own lanes that were woken. */
export function takeLanes(pool: Pool, workerId: string, except: string[], limit: number): Promise<LaneUpdate[]> {
  return runStatement(pool, TAKE_LANES, [workerId, textArray(except, (id) => id), limit]);
}
