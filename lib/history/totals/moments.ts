// Single facts that the totals hold about a stretch of time.
import type { Db } from "@/lib/db/client";
import type { Environment } from "@/lib/schemas/actor";

const MOST_READ = 2_000;

/** When an endpoint, or any in an environment, was first sent to, in milliseconds since the epoch. */
export async function readFirstAttemptTime(db: Db, endpointIdOrEnvironment: string): Promise<number | null> {
  const [first] = await db.$queryRaw<{ at: number }[]>`
    SELECT date_part('epoch', first_at) * 1000 AS at FROM attempt_total
    WHERE scope = ${endpointIdOrEnvironment} AND span_seconds = 3600 ORDER BY starts_at, first_at LIMIT 1`;
  return first?.at ?? null;
}

/** The duration of the longest attempt in the minutes that began at `since` or later, or 0. */
export async function readSlowestAttemptMs(db: Db, environment: Environment, since: Date): Promise<number> {
  const slowest = await db.attemptTotal.aggregate({
    _max: { durationMaxMs: true },
    where: { scope: environment, spanSeconds: 60, startsAt: { gte: since } },
  });
  return slowest._max.durationMaxMs ?? 0;
}

/** How many endpoints had a success in the minutes that began after `since` and by `to`. A large count stops short. */
export async function countSucceedingEndpoints(db: Db, since: Date, to: Date): Promise<number> {
  const [{ count }] = await db.$queryRaw<[{ count: number }]>`
    SELECT count(DISTINCT scope)::int AS count FROM (
      SELECT scope FROM attempt_total
      WHERE span_seconds = 60 AND starts_at > ${since} AND starts_at <= ${to} AND cause = ''
        AND event_type = '' AND scope NOT IN ('live', 'test')
      LIMIT ${MOST_READ}
    ) successes`;
  return count;
}
