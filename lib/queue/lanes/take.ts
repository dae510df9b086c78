import { statement } from "@/lib/db/sql/statement";
import { msUntil } from "@/lib/queue/fragments";

export interface LaneUpdate {
  endpointId: string;
  lease: number;
  /** The endpoint's current version. */
  version: number;
  holdInMs: number | null;
  pacedInMs: number | null;
}

/**
 * Takes up to `limit` free lanes that have work. Returns them, and the worker's own lanes that were woken.
 * A wake-up is deleted only by the worker that holds its lane, in the statement that tells that worker about it.
 */
export const takeLanes = statement<{ workerId: string; except: string[]; limit: number }, LaneUpdate>((p) => {
  const worker = p.one("text", (input) => input.workerId);
  const except = p.array("text", (input) => input.except);
  const limit = p.one("int", (input) => input.limit);
  return `
  WITH woken AS (SELECT DISTINCT endpoint_id FROM wakeup),
  taken AS (
    UPDATE lane SET worker_id = ${worker}, lease = DEFAULT, due_at = NULL
    WHERE endpoint_id = ANY (ARRAY(
      SELECT endpoint_id FROM lane
      WHERE worker_id IS NULL AND endpoint_id <> ALL (${except}) AND endpoint_id = ANY (ARRAY(
        SELECT * FROM woken UNION ALL (SELECT endpoint_id FROM lane WHERE due_at <= now() ORDER BY due_at LIMIT 2 * ${limit})))
      LIMIT ${limit} FOR UPDATE SKIP LOCKED))
    RETURNING *
  ),
  mine AS (
    SELECT * FROM taken UNION ALL
    SELECT * FROM lane WHERE endpoint_id = ANY (ARRAY(SELECT * FROM woken)) AND worker_id = ${worker}
  ),
  cleared AS (DELETE FROM wakeup WHERE (endpoint_id IN (SELECT endpoint_id FROM mine)) IS TRUE)
  SELECT endpoint_id AS "endpointId", lease::float8, (SELECT version FROM endpoint WHERE id = endpoint_id),
    ${msUntil("hold_until")} AS "holdInMs", ${msUntil("paced_until")} AS "pacedInMs"
  FROM mine`;
});
