import { type Db, Prisma } from "@/lib/db/client";
import { timestampSql } from "@/lib/db/sql/timestamp";
import { type Visibility, visibleSql } from "@/lib/db/sql/visible";
import type { BucketSum, TimeWindow } from "@/lib/domain/time-window";
import { SYSTEM_TENANT } from "@/lib/schemas/actor";
import type { Cause } from "@/lib/schemas/attempt";

/** What a chart can be narrowed by. */
export interface AttemptFilter {
  endpointId?: string | null;
  tenant?: string | null;
  eventType?: string | null;
  cause?: string | null;
}

/**
 * Rows of `(scope, sign)` whose totals add up to what is visible. A whole environment has totals of its own,
 * from which those of the system tenant are taken away for a reader who may not see it.
 */
function scopesOf(visibility: Visibility, only: AttemptFilter = {}): Prisma.Sql {
  if (visibility.tenant !== null || only.endpointId || only.tenant) {
    return Prisma.sql`
      SELECT id AS scope, 1 AS sign FROM endpoint WHERE ${visibleSql(visibility)}
        ${only.endpointId ? Prisma.sql`AND id = ${only.endpointId}` : Prisma.empty}
        ${only.tenant ? Prisma.sql`AND tenant = ${only.tenant}` : Prisma.empty}`;
  }
  return Prisma.sql`
    SELECT ${visibility.environment}::text COLLATE "C" AS scope, 1 AS sign
    UNION ALL
    SELECT id, -1 FROM endpoint
    WHERE environment = ${visibility.environment} AND tenant = ${SYSTEM_TENANT} AND ${!visibility.seesSystemTenant}::boolean`;
}

/** A `FROM` and `WHERE` over the totals of those scopes in that window, for one event type or for all together. */
function totalsIn(scopes: Prisma.Sql, window: TimeWindow, eventType?: string | null): Prisma.Sql {
  return Prisma.sql`
    FROM (${scopes}) scopes JOIN attempt_total USING (scope)
    WHERE span_seconds = ${window.spanSeconds} AND event_type = ${eventType ?? ""}
      AND starts_at >= ${timestampSql(window.from)} AND starts_at < ${timestampSql(window.to)}`;
}

/** The columns of a `BucketSum`, to be grouped by `at`. */
function bucketColumns({ stepSeconds }: TimeWindow): Prisma.Sql {
  return Prisma.sql`
    floor(date_part('epoch', starts_at) / ${stepSeconds}::float8) * ${stepSeconds * 1_000}::float8 AS at,
    coalesce(sum(sign * count) FILTER (WHERE cause = ''), 0)::float8 AS succeeded,
    coalesce(sum(sign * count) FILTER (WHERE cause <> ''), 0)::float8 AS failed,
    sum(sign * duration_sum_ms)::float8 AS "durationSumMs",
    max(duration_max_ms) AS "slowestMs"`;
}

/** Attempts over time. A bucket without any is left out. */
export function sumBuckets(
  db: Db,
  visibility: Visibility,
  window: TimeWindow,
  only: AttemptFilter = {},
): Promise<BucketSum[]> {
  return db.$queryRaw`
    SELECT ${bucketColumns(window)} ${totalsIn(scopesOf(visibility, only), window, only.eventType)}
      ${only.cause ? Prisma.sql`AND cause = ${only.cause}` : Prisma.empty}
    GROUP BY at`;
}

/** The same for each of these endpoints. */
export function sumBucketsByEndpoint(
  db: Db,
  endpointIds: string[],
  window: TimeWindow,
): Promise<(BucketSum & { endpointId: string })[]> {
  const scopes = Prisma.sql`SELECT unnest(${endpointIds}::text[]) COLLATE "C" AS scope, 1 AS sign`;
  return db.$queryRaw`
    SELECT scope AS "endpointId", ${bucketColumns(window)} ${totalsIn(scopes, window)} GROUP BY scope, at`;
}

/** Failed attempts by their cause, the most frequent first. */
export function sumFailures(
  db: Db,
  visibility: Visibility,
  window: TimeWindow,
): Promise<{ cause: Cause; attempts: number; lastAt: Date }[]> {
  return db.$queryRaw`
    SELECT cause, sum(sign * count)::float8 AS attempts, max(last_at) AS "lastAt"
    ${totalsIn(scopesOf(visibility), window)} AND cause <> ''
    GROUP BY cause HAVING sum(sign * count) > 0 ORDER BY attempts DESC, cause`;
}
