import type { Pool } from "pg";
import { plainArray, textArray } from "@/lib/db/sql/parameters";
import { runStatement } from "@/lib/db/sql/run-statement";
import { CUTOFF, CUTOFF_STATUS, fromEpochMs, inMs } from "@/lib/queue/fragments";
import { MOVE_ENDED_TO_HISTORY } from "@/lib/queue/move-to-history";
import { withoutPreviews } from "@/lib/queue/previews";
import type { Cause, StoredAttempt } from "@/lib/schemas/attempt";

export interface Result {
  deliveryId: string;
  endpointId: string;
  lease: number;
  /** How many attempts the delivery had before this one. */
  attemptCount: number;
  attempt: StoredAttempt;
  /** The attempt costs no allowance. */
  extra: boolean;
  /** It failed through no fault of the receiver's. */
  ownFailure: boolean;
  /** On `performance.now()`'s clock, or null if no retry follows. */
  retryAt: number | null;
}

/** What some attempts did to an endpoint's health. Failures count only if they came after `success`. */
export interface HealthChange {
  endpointId: string;
  lease: number;
  success: StoredAttempt | null;
  firstFailure: StoredAttempt | null;
  lastFailure: StoredAttempt | null;
  /** Not all of those failures were Hookwell's own. */
  receiverFailed: boolean;
  /** A 429's hold, on `performance.now()`'s clock. */
  holdUntil: number | null;
}

/** Attempts to one endpoint, of one type and cause, in one minute. */
export interface Total {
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

export interface Settlement {
  results: Result[];
  health: HealthChange[];
  totals: Total[];
}

// A result counts only while its claim is still the lane's lease and the delivery is still at that attempt, so running
// the statement twice changes nothing, even if the retry has been claimed since. A FULL JOIN can never be planned as a
// nested loop, which is what the planner would choose whenever its statistics last saw the queue empty.
const RECORD = `
  held AS (SELECT lease FROM lane WHERE endpoint_id = ANY ($1::text[]) AND lease = ANY ($2::bigint[])),
  taken AS (
    DELETE FROM queued_delivery WHERE id = ANY ($3::text[]) AND claim = ANY (ARRAY(SELECT lease FROM held))
      AND (attempt_count = 0 OR id || ' ' || attempt_count = ANY ($10::text[]))
    RETURNING *
  ),
  settled AS MATERIALIZED (
    SELECT q.id, seq, payload_size, background, replayed, event_id, endpoint_id, environment, tenant, event_type,
      payload_format, keeps_format, replay_of, attempt_count + 1 AS attempt_count, r.response_status, r.cause, r.retry_in_ms,
      r.own_failure, own_failures + r.own_failure::int AS own_failures,
      extra_attempts + r.extra::int AS extra_attempts, CASE WHEN r.extra THEN scheduled_at END AS scheduled_at,
      (CASE WHEN attempt_count = 0 THEN '[' ELSE left(attempts::text, -1) || ',' END
        || CASE WHEN erased THEN ${withoutPreviews("r.attempt")} ELSE r.attempt END || ']')::json AS attempts,
      CASE WHEN r.cause IS NULL THEN 'succeeded' ELSE coalesce(
        (SELECT ${CUTOFF_STATUS} FROM endpoint e WHERE e.id = q.endpoint_id AND q.seq <= ${CUTOFF}),
        CASE WHEN r.retry_in_ms IS NULL THEN 'failed' WHEN erased THEN 'canceled' ELSE 'pending' END)
      END AS status
    FROM taken q
    FULL JOIN unnest($3::text[], $4::int[], $5::text[], $6::text[], $7::float8[], $11::boolean[], $12::boolean[])
      AS r (id, response_status, cause, attempt, retry_in_ms, extra, own_failure) ON r.id = q.id
  ),
  retried AS (
    INSERT INTO queued_delivery (id, seq, payload_size, background, replayed, event_id, endpoint_id, environment, tenant,
      event_type, payload_format, replay_of, attempt_count, response_status, cause, attempts, extra_attempts,
      own_failures, keeps_format, due_at)
    SELECT id, seq, payload_size, background, replayed, event_id, endpoint_id, environment, tenant,
      event_type, payload_format, replay_of, attempt_count, response_status, cause, attempts, extra_attempts,
      own_failures, keeps_format, greatest(scheduled_at, ${inMs("retry_in_ms")})
    FROM settled WHERE id IS NOT NULL AND status = 'pending'
  ),
  ended AS (SELECT * FROM settled WHERE id IS NOT NULL AND status <> 'pending'),
  ${MOVE_ENDED_TO_HISTORY}`;

// `consecutive_failures` counts deliveries that ran out of attempts with no success since their own first attempt.
// A streak ends at a gap longer than any wait of the `extended` policy, as nobody saw how the endpoint did meanwhile.
// Hookwell's own failures count for neither.
const HEALTH = `
  change AS (
    SELECT *, ${fromEpochMs("success ->> 'at'")} AS success_at, ${fromEpochMs("first_failure ->> 'at'")} AS failure_at
    FROM json_to_recordset($8::json) AS c (endpoint_id text, lease bigint, success json, first_failure json,
      last_failure_ms float8, last_cause text, receiver_failed boolean, hold_in_ms float8)
    WHERE lease IN (SELECT * FROM held)
  ),
  exhausted AS MATERIALIZED (
    SELECT endpoint_id, ${fromEpochMs("attempts -> 0 ->> 'at'")} AS began_at
    FROM ended WHERE status = 'failed' AND retry_in_ms IS NULL AND NOT own_failure
  ),
  health AS (
    UPDATE endpoint_health h SET
      last_success_at = coalesce(c.success_at, h.last_success_at),
      last_success = coalesce(c.success, h.last_success),
      failing_since = coalesce(CASE WHEN c.success_at IS NULL THEN h.failing_since END, c.failure_at),
      first_failure = coalesce(CASE WHEN c.success_at IS NULL THEN h.first_failure END, c.first_failure),
      last_failure_at = coalesce(${fromEpochMs("c.last_failure_ms")}, h.last_failure_at),
      last_cause = coalesce(c.last_cause, h.last_cause),
      streak_from = coalesce(
        CASE WHEN c.success_at IS NULL AND h.streak_to > now() - interval '30 hours' THEN h.streak_from END,
        CASE WHEN c.receiver_failed THEN now() END),
      streak_to = CASE WHEN c.receiver_failed THEN now() ELSE h.streak_to END,
      consecutive_failures = CASE WHEN c.success_at IS NULL THEN h.consecutive_failures ELSE 0 END + (
        SELECT count(*) FROM exhausted x
        WHERE x.endpoint_id = h.endpoint_id AND x.began_at > coalesce(c.success_at, h.last_success_at, '-infinity'))
    FROM change c WHERE h.endpoint_id = c.endpoint_id
  ),
  holds AS (
    UPDATE lane SET hold_until = ${inMs("c.hold_in_ms")}
    FROM change c WHERE c.hold_in_ms IS NOT NULL AND lane.endpoint_id = c.endpoint_id AND lane.lease = c.lease
  )`;

// Sorted, because workers share the rows of an environment. Skipped when this is a repeat that settled nothing.
const TOTALS = `
  totals AS (
    INSERT INTO attempt_total AS t (scope, span_seconds, starts_at, event_type, cause, count, duration_sum_ms,
      duration_max_ms, slow_count, first_at, last_at, sample_delivery_id)
    SELECT scope, span, to_timestamp(floor("lastAt" / 1000 / span) * span), type, coalesce(cause, ''), sum(count),
      sum("durationSumMs"), max("durationMaxMs"), sum("slowCount"), ${fromEpochMs('min("firstAt")')},
      ${fromEpochMs('max("lastAt")')}, (array_agg("sampleDeliveryId" ORDER BY "lastAt" DESC))[1]
    FROM json_to_recordset($9::json) AS n (environment text, "endpointId" text, "eventType" text, cause text, count int,
      "durationSumMs" bigint, "durationMaxMs" int, "slowCount" int, "firstAt" float8, "lastAt" float8,
      "sampleDeliveryId" text),
      unnest(ARRAY[environment, "endpointId"]) AS scope, unnest(ARRAY[60, 3600]) AS span,
      unnest(ARRAY['', "eventType"]) AS type
    WHERE cardinality($3) = 0 OR EXISTS (SELECT FROM taken)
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

const SETTLE = `WITH ${RECORD}, ${HEALTH}, ${TOTALS} SELECT DISTINCT endpoint_id FROM exhausted`;

function healthJson(changes: HealthChange[], now: number): string {
  const withoutPreview = (attempt: StoredAttempt | null): StoredAttempt | null =>
    attempt && { ...attempt, preview: null };
  return JSON.stringify(
    changes.map((change) => ({
      endpoint_id: change.endpointId,
      lease: change.lease,
      success: withoutPreview(change.success),
      first_failure: withoutPreview(change.firstFailure),
      last_failure_ms: change.lastFailure?.at,
      last_cause: change.lastFailure?.cause,
      receiver_failed: change.receiverFailed,
      hold_in_ms: change.holdUntil === null ? null : change.holdUntil - now,
    })),
  );
}

/**
 * Records attempts. It is one statement and no transaction, so a worker that freezes holds no lock.
 * Returns the endpoints on which a delivery ran out of attempts.
 */
export async function settle(pool: Pool, { results, health, totals }: Settlement): Promise<string[]> {
  const now = performance.now();
  const lanes = new Map<number, string>();
  for (const { lease, endpointId } of [...results, ...health]) lanes.set(lease, endpointId);
  const retries = results.filter((r) => r.attemptCount > 0);
  const values = [
    textArray([...lanes.values()], (endpointId) => endpointId),
    plainArray([...lanes.keys()], (lease) => lease),
    textArray(results, (r) => r.deliveryId),
    plainArray(results, (r) => r.attempt.statusCode),
    textArray(results, (r) => r.attempt.cause),
    textArray(results, (r) => JSON.stringify(r.attempt)),
    plainArray(results, (r) => (r.retryAt === null ? null : Math.round(r.retryAt - now))),
    healthJson(health, now),
    JSON.stringify(totals),
    textArray(retries, (r) => `${r.deliveryId} ${r.attemptCount}`),
    plainArray(results, (r) => r.extra),
    plainArray(results, (r) => r.ownFailure),
  ];
  const exhausted = await runStatement<{ endpoint_id: string }>(pool, SETTLE, values, 2 * results.length);
  return exhausted.map((row) => row.endpoint_id);
}
