import { type Db, Prisma } from "@/lib/db/client";
import { visibleSql } from "@/lib/db/sql/visible";
import { type BucketSum, rangeSince, type TimeWindow } from "@/lib/domain/time-window";
import { type Actor, can, SYSTEM_TENANT } from "@/lib/schemas/actor";
import type { Range } from "@/lib/schemas/insights";

export function timestampSql(ms: number): Prisma.Sql {
  return Prisma.sql`to_timestamp(${ms / 1_000}::float8)`;
}

/**
 * Rows of `(scope, sign)` whose totals add up to what the actor may see. A whole environment has totals of its own,
 * from which those of the system tenant are taken away for anyone but an admin.
 */
export function scopesOf(actor: Actor, only: { webhookId?: string | null; tenant?: string | null } = {}): Prisma.Sql {
  if (actor.tenant !== null || only.webhookId || only.tenant) {
    return Prisma.sql`
      SELECT id AS scope, 1 AS sign FROM endpoint WHERE ${visibleSql(actor)}
        ${only.webhookId ? Prisma.sql`AND id = ${only.webhookId}` : Prisma.empty}
        ${only.tenant ? Prisma.sql`AND tenant = ${only.tenant}` : Prisma.empty}`;
  }
  return Prisma.sql`
    SELECT ${actor.environment}::text COLLATE "C" AS scope, 1 AS sign
    UNION ALL
    SELECT id, -1 FROM endpoint
    WHERE environment = ${actor.environment} AND tenant = ${SYSTEM_TENANT} AND ${!can(actor, "admin")}::boolean`;
}

/** A `FROM` and `WHERE` over the totals of those scopes in that window, for one event type or for all together. */
export function totalsIn(scopes: Prisma.Sql, window: TimeWindow, eventType?: string | null): Prisma.Sql {
  return Prisma.sql`
    FROM (${scopes}) scopes JOIN attempt_total USING (scope)
    WHERE span_seconds = ${window.spanSeconds} AND event_type = ${eventType ?? ""}
      AND starts_at >= ${timestampSql(window.from)} AND starts_at < ${timestampSql(window.to)}`;
}

/** The columns of a `BucketSum`, to be grouped by `at`. */
export function bucketColumns({ stepSeconds }: TimeWindow): Prisma.Sql {
  return Prisma.sql`
    floor(date_part('epoch', starts_at) / ${stepSeconds}::float8) * ${stepSeconds * 1_000}::float8 AS at,
    coalesce(sum(sign * count) FILTER (WHERE cause = ''), 0)::float8 AS succeeded,
    coalesce(sum(sign * count) FILTER (WHERE cause <> ''), 0)::float8 AS failed,
    sum(sign * duration_sum_ms)::float8 AS "durationSumMs",
    max(duration_max_ms) AS "slowestMs"`;
}

export function sumBuckets(
  db: Db,
  scopes: Prisma.Sql,
  window: TimeWindow,
  only: { eventType?: string | null; cause?: string | null } = {},
): Promise<BucketSum[]> {
  return db.$queryRaw`
    SELECT ${bucketColumns(window)} ${totalsIn(scopes, window, only.eventType)}
      ${only.cause ? Prisma.sql`AND cause = ${only.cause}` : Prisma.empty}
    GROUP BY at`;
}

/** The range to show when none was asked for. */
export async function naturalRange(db: Db, scope: string): Promise<Range> {
  const [first] = await db.$queryRaw<{ at: number }[]>`
    SELECT date_part('epoch', first_at) * 1000 AS at FROM attempt_total
    WHERE scope = ${scope} AND span_seconds = 3600 ORDER BY starts_at, first_at LIMIT 1`;
  return rangeSince(first?.at ?? null, Date.now());
}
