import { Prisma } from "@/lib/db/client";
import { insertSelect } from "@/lib/db/sql/columns";
import { MINUTES_KEPT_MS } from "@/lib/domain/time-window";
import { HOUR_MS } from "@/lib/schemas/durations";
import { deleteOldest, SWEEP_BATCH, type Sweep } from "./sweep";

const KEEP_SUMS = Prisma.raw(`
  ${insertSelect("expired_total", {
    environment: "scope",
    cause: "cause",
    count: "sum(count)",
    duration_sum_ms: "sum(duration_sum_ms)",
  })}
  FROM deleted WHERE scope IN ('live', 'test') AND event_type = '' GROUP BY scope, cause
  ON CONFLICT (environment, cause) DO UPDATE SET count = expired_total.count + excluded.count,
    duration_sum_ms = expired_total.duration_sum_ms + excluded.duration_sum_ms`);

export const sweepMinuteTotals: Sweep = async (tx, { now }) => {
  const expired = Prisma.sql`span_seconds = 60 AND starts_at < ${new Date(now.getTime() - MINUTES_KEPT_MS)}`;
  return (await tx.$executeRaw(deleteOldest("attempt_total", expired, "starts_at"))) === SWEEP_BATCH;
};

/** What an environment's expired hours added up to is kept, so that the metrics' counters never fall. */
export const sweepHourTotals: Sweep = async (tx, { history }) => {
  const expired = Prisma.sql`span_seconds = 3600 AND starts_at < ${new Date(history.getTime() - HOUR_MS)}`;
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    WITH deleted AS (${deleteOldest("attempt_total", expired, "starts_at")} RETURNING *), kept AS (${KEEP_SUMS})
    SELECT count(*)::int FROM deleted`;
  return count === SWEEP_BATCH;
};
