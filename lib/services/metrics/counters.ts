import { type Db, Prisma } from "@/lib/db/client";
import type { Environment } from "@/lib/schemas/actor";

// The sums of expired hours are notes named `carried <environment> <measure> <cause>`. They outgrow the totals' columns.

interface Counted {
  measure: "count" | "duration_ms";
  /** Empty for successes. */
  cause: string;
  value: number;
}

const MEASURES = Prisma.sql`LATERAL (VALUES ('count', count), ('duration_ms', duration_sum_ms)) sums (measure, value)`;

/** A statement that adds the rows of `attempt_total` in `expired` to what is carried. */
export function carryForward(expired: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO note (name, value)
    SELECT concat_ws(' ', 'carried', scope, measure, cause), sum(value)::text FROM ${expired}, ${MEASURES}
    WHERE scope IN ('live', 'test') AND event_type = '' GROUP BY 1
    ON CONFLICT (name) DO UPDATE SET value = (note.value::bigint + excluded.value::bigint)::text`;
}

/** Every attempt ever made in an environment, added up by cause. */
export function readCounters(db: Db, environment: Environment): Promise<Counted[]> {
  return db.$queryRaw<Counted[]>`
    SELECT measure, cause, sum(value)::float8 AS value FROM (
      SELECT measure, cause, value FROM (
        SELECT cause, sum(count) AS count, sum(duration_sum_ms) AS duration_sum_ms FROM attempt_total
        WHERE scope = ${environment} AND span_seconds = 3600 AND event_type = '' GROUP BY cause
      ) kept, ${MEASURES}
      UNION ALL
      SELECT split_part(name, ' ', 3), split_part(name, ' ', 4), value::bigint FROM note
      WHERE starts_with(name, ${`carried ${environment} `})
    ) counted
    GROUP BY measure, cause`;
}
