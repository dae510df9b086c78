import { Prisma } from "@/lib/db/client";
import { MINUTES_KEPT_MS } from "@/lib/domain/time-window";
import { failPausedTooLong } from "@/lib/queue/changes/finish";
import { HOUR_MS } from "@/lib/schemas/durations";
import { carryForward } from "../metrics/counters";
import { BATCH, type Sweep } from "./sweep";

const IDEMPOTENCY_MS = 24 * HOUR_MS;
const ENDPOINT_BATCH = 100;

function oldest(table: string, where: Prisma.Sql, column: string): Prisma.Sql {
  const name = Prisma.raw(table);
  return Prisma.sql`
    DELETE FROM ${name}
    WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${name} WHERE ${where} ORDER BY ${Prisma.raw(column)} LIMIT ${BATCH}))`;
}

function earlier(time: Date, byMs: number): Date {
  return new Date(time.getTime() - byMs);
}

export const sweepPaused: Sweep = async (tx, { history }) => (await failPausedTooLong(tx, history, BATCH)) === BATCH;

export const sweepIdempotencyKeys: Sweep = async (tx, { now }) => {
  const expired = Prisma.sql`created_at < ${earlier(now, IDEMPOTENCY_MS)}`;
  return (await tx.$executeRaw(oldest("idempotency_key", expired, "created_at"))) === BATCH;
};

export const sweepMinuteTotals: Sweep = async (tx, { now }) => {
  const expired = Prisma.sql`span_seconds = 60 AND starts_at < ${earlier(now, MINUTES_KEPT_MS)}`;
  return (await tx.$executeRaw(oldest("attempt_total", expired, "starts_at"))) === BATCH;
};

/** What an environment's expired hours added up to is kept, so that the metrics' counters never fall. */
export const sweepHourTotals: Sweep = async (tx, { history }) => {
  const expired = Prisma.sql`span_seconds = 3600 AND starts_at < ${earlier(history, HOUR_MS)}`;
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    WITH deleted AS (${oldest("attempt_total", expired, "starts_at")} RETURNING *),
    carried AS (${carryForward(Prisma.sql`deleted`)})
    SELECT count(*)::int FROM deleted`;
  return count === BATCH;
};

export const sweepRecoveries: Sweep = async (tx, { history }) =>
  (await tx.$executeRaw(oldest("recovery", Prisma.sql`finished_at < ${history}`, "finished_at"))) === BATCH;

/** A deleted endpoint stays until its history has gone. Its revisions, health, lane and recoveries go with it. */
export const sweepDeletedEndpoints: Sweep = async (tx, { history }) => {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    WITH deleted AS (
      DELETE FROM endpoint WHERE id = ANY(ARRAY(
        SELECT id FROM endpoint e
        WHERE deleted_at < ${history}
          AND NOT EXISTS (SELECT FROM queued_delivery WHERE endpoint_id BETWEEN e.id AND e.id OFFSET 0)
          AND NOT EXISTS (
            SELECT FROM delivery_group g,
              LATERAL (SELECT FROM finished_delivery WHERE group_id BETWEEN g.id AND g.id ORDER BY group_id LIMIT 1) kept
            WHERE g.endpoint_id = e.id)
        LIMIT ${ENDPOINT_BATCH}))
      RETURNING id
    ),
    groups AS (DELETE FROM delivery_group WHERE endpoint_id = ANY(ARRAY(SELECT id FROM deleted)))
    SELECT count(*)::int FROM deleted`;
  return count === ENDPOINT_BATCH;
};
