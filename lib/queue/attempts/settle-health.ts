import type { StatementParameters } from "@/lib/db/sql/parameters";
import { fromEpochMs, inMs } from "@/lib/queue/fragments";
import type { StoredAttempt } from "@/lib/schemas/attempt";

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

function withoutPreview(attempt: StoredAttempt | null): string | null {
  return attempt && JSON.stringify({ ...attempt, preview: null });
}

/**
 * The part of `settle` that updates endpoints' health and their lanes' holds. It reads `held` and `ended`.
 * `consecutive_failures` counts deliveries that ran out of attempts with no success since their own first attempt.
 * A streak ends at a gap longer than any wait of the `extended` policy, as nobody saw how the endpoint did meanwhile.
 * Hookwell's own failures count for neither.
 */
export function changeHealth<Input extends { health: HealthChange[]; now: number }>(
  p: StatementParameters<Input>,
): string {
  const changes = p.table("c", ({ health }) => health, {
    endpoint_id: ["text", (c) => c.endpointId],
    lease: ["bigint", (c) => c.lease],
    success: ["text", (c) => withoutPreview(c.success)],
    success_ms: ["float8", (c) => c.success?.at ?? null],
    first_failure: ["text", (c) => withoutPreview(c.firstFailure)],
    first_failure_ms: ["float8", (c) => c.firstFailure?.at ?? null],
    last_failure_ms: ["float8", (c) => c.lastFailure?.at ?? null],
    last_cause: ["text", (c) => c.lastFailure?.cause ?? null],
    receiver_failed: ["boolean", (c) => c.receiverFailed],
    hold_in_ms: ["float8", (c, { now }) => (c.holdUntil === null ? null : c.holdUntil - now)],
  });
  return `
  change AS (
    SELECT *, ${fromEpochMs("success_ms")} AS success_at, ${fromEpochMs("first_failure_ms")} AS failure_at
    FROM ${changes.from} WHERE lease IN (SELECT * FROM held)
  ),
  exhausted AS MATERIALIZED (
    SELECT endpoint_id, ${fromEpochMs("attempts -> 0 ->> 'at'")} AS began_at
    FROM ended WHERE status = 'failed' AND retry_in_ms IS NULL AND NOT own_failure
  ),
  health AS (
    UPDATE endpoint_health h SET
      last_success_at = coalesce(c.success_at, h.last_success_at),
      last_success = coalesce(c.success::json, h.last_success),
      failing_since = coalesce(CASE WHEN c.success_at IS NULL THEN h.failing_since END, c.failure_at),
      first_failure = coalesce(CASE WHEN c.success_at IS NULL THEN h.first_failure END, c.first_failure::json),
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
}
