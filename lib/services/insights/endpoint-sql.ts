import { Prisma } from "@/lib/db/client";
import { timestampSql } from "@/lib/db/sql/timestamp";
import { visibilityOf, visibleSql } from "@/lib/db/sql/visible";
import { DEGRADED_FOR_MS, DIAGNOSIS_WINDOW_MS } from "@/lib/domain/diagnosis/health";
import { endpointNeedle } from "@/lib/domain/search-text";
import type { Actor } from "@/lib/schemas/actor";

/** `healthOf` in SQL, so that endpoints can be filtered and counted by it. A test holds the two together. */
function healthSql(now: number): Prisma.Sql {
  return Prisma.sql`CASE
    WHEN state <> 'enabled' THEN 'disabled'
    WHEN failing_since IS NOT NULL THEN 'failing'
    WHEN last_failure_at > ${timestampSql(now - DEGRADED_FOR_MS)} THEN 'degraded'
    WHEN last_success_at > ${timestampSql(now - DIAGNOSIS_WINDOW_MS)} THEN 'healthy'
    ELSE 'idle' END`;
}

/** A `FROM` and `WHERE` over the endpoints that the actor may see, each with a `health` column. */
export function visibleEndpoints(actor: Actor): Prisma.Sql {
  return Prisma.sql`
    FROM endpoint JOIN endpoint_health ON endpoint_id = id, LATERAL (SELECT ${healthSql(Date.now())} AS health) judged
    WHERE ${visibleSql(visibilityOf(actor))} AND state <> 'deleted'`;
}

/** Unlike `health`, this names one table, so PostgreSQL passes over the idle majority before it joins. */
export function failedLately(): Prisma.Sql {
  return Prisma.sql`(failing_since IS NOT NULL OR last_failure_at > ${timestampSql(Date.now() - DEGRADED_FOR_MS)})`;
}

/** Case is folded in the "C" collation, which is several times quicker over many endpoints. */
export function mentions(text: string): Prisma.Sql {
  return Prisma.sql`strpos(
    lower(concat_ws(E'\n', id, url, tenant, external_id, description) COLLATE "C"),
    lower(${endpointNeedle(text)}::text COLLATE "C")) > 0`;
}

export const WORST_FIRST = Prisma.sql`
  state = 'auto_disabled' DESC,
  array_position(ARRAY['failing', 'degraded', 'disabled', 'healthy', 'idle'], health),
  failing_since, last_failure_at DESC NULLS LAST, id DESC`;
