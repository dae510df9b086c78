import { type Db, Prisma } from "@/lib/db/client";
import { type Visibility, visibleSql } from "@/lib/db/sql/visible";
import type { Environment } from "@/lib/schemas/actor";
import type { Backlog } from "@/lib/schemas/insights";
import { WORKER_ALIVE } from "./workers";

const MAX_COUNTED = 100_000;
const MAX_ENDPOINTS = 2_000;

/** Hops along the queue's index from one endpoint to the next, so the cost does not grow with the queue's length. */
const ENDPOINTS_WITH_A_QUEUE = Prisma.sql`
  WITH RECURSIVE hop(id) AS (
    SELECT min(endpoint_id) FROM queued_delivery
    UNION ALL
    SELECT (SELECT min(endpoint_id) FROM queued_delivery WHERE endpoint_id > hop.id) FROM hop WHERE id IS NOT NULL
  )
  SELECT id FROM hop WHERE id IS NOT NULL`;

function candidates(visibility: Visibility): Prisma.Sql {
  if (visibility.tenant === null) return ENDPOINTS_WITH_A_QUEUE;
  return Prisma.sql`
    SELECT id FROM endpoint
    WHERE ${visibleSql(visibility)} AND EXISTS (SELECT FROM queued_delivery WHERE endpoint_id = endpoint.id)`;
}

/** The length and the lateness of the visible part of the queue. */
export async function readBacklog(db: Db, visibility: Visibility): Promise<Backlog> {
  const [backlog] = await db.$queryRaw<[Backlog]>`
    WITH candidate AS MATERIALIZED (SELECT id FROM (${candidates(visibility)}) found LIMIT ${MAX_ENDPOINTS}),
    busy AS MATERIALIZED (
      SELECT id, state, ordered, lease, hold_until, worker_id
      FROM candidate JOIN endpoint USING (id) JOIN lane ON endpoint_id = id
      WHERE ${visibleSql(visibility)}
    ),
    counted AS (
      SELECT count(*)::int AS count FROM (
        SELECT FROM busy, LATERAL (SELECT FROM queued_delivery WHERE endpoint_id = busy.id
          ORDER BY seq LIMIT ${MAX_COUNTED}) queued
        LIMIT ${MAX_COUNTED}
      ) some_rows
    ),
    late AS (
      SELECT date_part('epoch', now() - greatest(first.due_at, busy.hold_until)) AS seconds, attended
      FROM busy,
      LATERAL (SELECT EXISTS (SELECT FROM worker WHERE id = worker_id AND ${WORKER_ALIVE}) AS attended) holder,
      LATERAL (
        (SELECT due_at FROM queued_delivery
         WHERE NOT ordered AND endpoint_id = busy.id AND background = false
           AND (NOT attended OR claim IS DISTINCT FROM lease)
         ORDER BY due_at LIMIT 1)
        UNION ALL
        -- Behind the head of an ordered queue, waiting is what was asked for.
        (SELECT due_at FROM queued_delivery WHERE ordered AND endpoint_id = busy.id ORDER BY seq LIMIT 1)
      ) first
      WHERE state = 'enabled' AND NOT (attended AND EXISTS (
        -- More workers would not help: a failing endpoint is slowed on purpose.
        SELECT FROM endpoint_health WHERE endpoint_id = busy.id AND failing_since IS NOT NULL))
    )
    SELECT count,
      count = ${MAX_COUNTED} OR (SELECT count(*) FROM candidate) = ${MAX_ENDPOINTS} AS capped,
      (SELECT max(seconds) FROM late WHERE seconds > 0) AS "overdueSeconds",
      (SELECT max(seconds) FROM late WHERE seconds > 0 AND NOT attended) AS "unattendedSeconds"
    FROM counted`;
  return backlog;
}

/** The exact length of an environment's queue. It reads every row, where `readBacklog` stops early. */
export function countQueued(db: Db, environment: Environment): Promise<number> {
  return db.queuedDelivery.count({ where: { environment } });
}
