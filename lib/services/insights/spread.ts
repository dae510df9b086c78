import type { Db } from "@/lib/db/client";
import { DIAGNOSIS_WINDOW_MS } from "@/lib/domain/diagnosis/health";
import type { Spread } from "@/lib/domain/diagnosis/verdict";
import { type Actor, DEFAULT_TENANT } from "@/lib/schemas/actor";
import { visibleEndpoints } from "./endpoint-sql";

const NAMES_SHOWN = 3;

/** How failures are spread over the customers that were sent to lately. Being disabled for failing counts. */
export async function readSpread(db: Db, actor: Actor): Promise<Spread> {
  const since = new Date(Date.now() - DIAGNOSIS_WINDOW_MS);
  const [spread] = await db.$queryRaw<[Spread]>`
    WITH active AS MATERIALIZED (
      SELECT health, last_cause, failing_since,
        CASE tenant WHEN ${DEFAULT_TENANT} THEN split_part(split_part(url, '/', 3), '@', -1) COLLATE "C" ELSE tenant END
          AS customer
      ${visibleEndpoints(actor)} AND state <> 'paused'
        AND (last_failure_at > ${since} OR last_success_at > ${since})
    ),
    failing AS (
      SELECT customer, min(failing_since) AS since FROM active WHERE failing_since IS NOT NULL GROUP BY customer
    )
    SELECT
      (SELECT count(DISTINCT customer)::int FROM active) AS active,
      (SELECT json_build_object('failing', count(failing_since), 'working', count(*) - count(failing_since),
         'degraded', count(*) FILTER (WHERE health = 'degraded')) FROM active) AS endpoints,
      (SELECT count(*)::int FROM failing) AS failing,
      ARRAY(SELECT customer FROM failing ORDER BY since, customer LIMIT ${NAMES_SHOWN}) AS names,
      (SELECT json_build_object('cause', last_cause, 'customers', count(DISTINCT customer))
       FROM active WHERE failing_since IS NOT NULL AND last_cause IS NOT NULL
       GROUP BY last_cause ORDER BY count(DISTINCT customer) DESC LIMIT 1) AS commonest`;
  return spread;
}
