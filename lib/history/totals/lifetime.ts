import type { Db } from "@/lib/db/client";
import type { Environment } from "@/lib/schemas/actor";

interface LifetimeTotal {
  /** Empty for successes. */
  cause: string;
  count: number;
  durationMs: number;
}

/** Every attempt ever made in an environment, added up by cause. */
export function readLifetimeTotals(db: Db, environment: Environment): Promise<LifetimeTotal[]> {
  return db.$queryRaw<LifetimeTotal[]>`
    SELECT cause, sum(count)::float8 AS count, sum(duration_sum_ms)::float8 AS "durationMs" FROM (
      SELECT cause, count, duration_sum_ms FROM attempt_total
      WHERE scope = ${environment} AND span_seconds = 3600 AND event_type = ''
      UNION ALL
      SELECT cause, count, duration_sum_ms FROM expired_total WHERE environment = ${environment}
    ) counted
    GROUP BY cause`;
}
