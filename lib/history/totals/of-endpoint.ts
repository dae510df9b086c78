import type { Db } from "@/lib/db/client";
import type { Total } from "@/lib/domain/diagnosis/findings/totals";
import { MINUTES_KEPT_MS } from "@/lib/domain/time-window";
import { HOUR_MS, MINUTE_MS } from "@/lib/schemas/durations";

interface Row extends Omit<Total, "slow"> {
  slowCount: number;
  slowFirstAt: Date;
  slowLastAt: Date;
  longestMs: number;
}

/** An endpoint's attempts since a moment: whole hours, and the minutes before the first of them while those are kept. */
export async function readEndpointTotals(db: Db, endpointId: string, since: Date): Promise<Total[]> {
  const round = Date.now() - since.getTime() < MINUTES_KEPT_MS - HOUR_MS ? Math.ceil : Math.floor;
  const firstHour = new Date(round(since.getTime() / HOUR_MS) * HOUR_MS);
  const firstMinute = new Date(Math.floor(since.getTime() / MINUTE_MS) * MINUTE_MS);
  const rows = await db.$queryRaw<Row[]>`
    SELECT event_type AS "eventType", nullif(cause, '') AS cause, sum(count)::float8 AS count,
      greatest(min(first_at), ${since}::timestamptz) AS "firstAt", max(last_at) AS "lastAt",
      (array_agg(sample_delivery_id ORDER BY last_at DESC))[1] AS "sampleDeliveryId",
      sum(slow_count)::float8 AS "slowCount",
      min(first_at) FILTER (WHERE slow_count > 0) AS "slowFirstAt",
      max(last_at) FILTER (WHERE slow_count > 0) AS "slowLastAt",
      max(duration_max_ms) FILTER (WHERE slow_count > 0) AS "longestMs"
    FROM (
      SELECT * FROM attempt_total WHERE scope = ${endpointId} AND span_seconds = 3600 AND starts_at >= ${firstHour}
      UNION ALL
      SELECT * FROM attempt_total
      WHERE scope = ${endpointId} AND span_seconds = 60 AND starts_at >= ${firstMinute} AND starts_at < ${firstHour}
    ) totals
    WHERE event_type <> '' AND last_at >= ${since}
    GROUP BY event_type, cause`;
  return rows.map(({ slowCount, slowFirstAt, slowLastAt, longestMs, ...total }) => ({
    ...total,
    slow: slowCount > 0 ? { count: slowCount, firstAt: slowFirstAt, lastAt: slowLastAt, longestMs } : null,
  }));
}
