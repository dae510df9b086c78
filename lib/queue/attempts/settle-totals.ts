import { insertSelect } from "@/lib/db/sql/columns";
import type { StatementParameters } from "@/lib/db/sql/parameters";
import { fromEpochMs } from "@/lib/queue/fragments";
import type { Cause } from "@/lib/schemas/attempt";

/** Attempts to one endpoint, of one type and cause, in one minute. */
export interface MinuteTotal {
  environment: string;
  endpointId: string;
  eventType: string;
  cause: Cause | null;
  count: number;
  durationSumMs: number;
  durationMaxMs: number;
  slowCount: number;
  firstAt: number;
  lastAt: number;
  sampleDeliveryId: string;
}

const INSERT_SUMS = insertSelect("attempt_total AS t", {
  scope: "scope",
  span_seconds: "span",
  starts_at: "to_timestamp(floor(last_ms / 1000 / span) * span)",
  event_type: "type",
  cause: "coalesce(cause, '')",
  count: "sum(count)",
  duration_sum_ms: "sum(duration_sum_ms)",
  duration_max_ms: "max(duration_max_ms)",
  slow_count: "sum(slow_count)",
  first_at: fromEpochMs("min(first_ms)"),
  last_at: fromEpochMs("max(last_ms)"),
  sample_delivery_id: "(array_agg(sample_delivery_id ORDER BY last_ms DESC))[1]",
});

/**
 * The part of `settle` that adds to the totals, if `when` holds: by the minute and the hour, for the endpoint and its
 * environment, for the type and for all types. Sorted, because workers share the rows of an environment.
 */
export function addTotals<Input extends { totals: MinuteTotal[] }>(
  p: StatementParameters<Input>,
  when: string,
): string {
  const added = p.table("n", ({ totals }) => totals, {
    environment: ["text", (t) => t.environment],
    endpoint_id: ["text", (t) => t.endpointId],
    event_type: ["text", (t) => t.eventType],
    cause: ["text", (t) => t.cause],
    count: ["int", (t) => t.count],
    duration_sum_ms: ["bigint", (t) => t.durationSumMs],
    duration_max_ms: ["int", (t) => t.durationMaxMs],
    slow_count: ["int", (t) => t.slowCount],
    first_ms: ["float8", (t) => t.firstAt],
    last_ms: ["float8", (t) => t.lastAt],
    sample_delivery_id: ["text", (t) => t.sampleDeliveryId],
  });
  return `
  totals AS (
    ${INSERT_SUMS}
    FROM ${added.from}, unnest(ARRAY[environment, endpoint_id]) AS scope, unnest(ARRAY[60, 3600]) AS span,
      unnest(ARRAY['', event_type]) AS type
    WHERE ${when}
    GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
    ON CONFLICT (scope, span_seconds, starts_at, event_type, cause) DO UPDATE SET
      count = t.count + excluded.count,
      duration_sum_ms = t.duration_sum_ms + excluded.duration_sum_ms,
      duration_max_ms = greatest(t.duration_max_ms, excluded.duration_max_ms),
      slow_count = t.slow_count + excluded.slow_count,
      first_at = least(t.first_at, excluded.first_at),
      last_at = greatest(t.last_at, excluded.last_at),
      sample_delivery_id = CASE WHEN excluded.last_at >= t.last_at THEN excluded.sample_delivery_id
        ELSE t.sample_delivery_id END
  )`;
}
