import type { Pool } from "pg";
import { insertSelect, sameNames } from "@/lib/db/sql/columns";
import { statement } from "@/lib/db/sql/statement";
import { CUTOFF, CUTOFF_STATUS, inMs } from "@/lib/queue/fragments";
import { MOVE_ENDED_TO_HISTORY } from "@/lib/queue/move-to-history";
import { withoutPreviews } from "@/lib/queue/previews";
import type { StoredAttempt } from "@/lib/schemas/attempt";
import { changeHealth, type HealthChange } from "./settle-health";
import { addTotals, type MinuteTotal } from "./settle-totals";

export interface AttemptResult {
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

export interface Settlement {
  results: AttemptResult[];
  health: HealthChange[];
  totals: MinuteTotal[];
}

/** What a retry keeps of its delivery as it was. */
const UNCHANGED = [
  "seq",
  "payload_size",
  "background",
  "replayed",
  "event_id",
  "endpoint_id",
  "environment",
  "tenant",
  "event_type",
  "payload_format",
  "keeps_format",
  "replay_of",
];

const INSERT_RETRIES = insertSelect("queued_delivery", {
  ...sameNames("id", ...UNCHANGED),
  ...sameNames("attempt_count", "response_status", "cause", "attempts", "extra_attempts", "own_failures"),
  due_at: `greatest(scheduled_at, ${inMs("retry_in_ms")})`,
});

interface SettleInput extends Settlement {
  now: number;
  lanes: [lease: number, endpointId: string][];
}

// A result counts only while its claim is still the lane's lease and the delivery is still at that attempt, so running
// the statement twice changes nothing, even if the retry has been claimed since. A FULL JOIN can never be planned as a
// nested loop, which is what the planner would choose whenever its statistics last saw the queue empty.
const runSettle = statement<SettleInput, { endpoint_id: string }>((p) => {
  const endpointIds = p.array("text", ({ lanes }) => lanes.map(([, endpointId]) => endpointId));
  const leases = p.array("bigint", ({ lanes }) => lanes.map(([lease]) => lease));
  const retries = p.array("text", ({ results }) =>
    results.filter((r) => r.attemptCount > 0).map((r) => `${r.deliveryId} ${r.attemptCount}`),
  );
  const results = p.table("r", (input) => input.results, {
    id: ["text", (r) => r.deliveryId],
    response_status: ["int", (r) => r.attempt.statusCode],
    cause: ["text", (r) => r.attempt.cause],
    attempt: ["text", (r) => JSON.stringify(r.attempt)],
    retry_in_ms: ["float8", (r, { now }) => (r.retryAt === null ? null : Math.round(r.retryAt - now))],
    extra: ["boolean", (r) => r.extra],
    own_failure: ["boolean", (r) => r.ownFailure],
  });
  const isNoRepeat = `cardinality(${results.arrays.id}) = 0 OR EXISTS (SELECT FROM taken)`;
  return `
  WITH held AS (SELECT lease FROM lane WHERE endpoint_id = ANY (${endpointIds}) AND lease = ANY (${leases})),
  taken AS (
    DELETE FROM queued_delivery WHERE id = ANY (${results.arrays.id}) AND claim = ANY (ARRAY(SELECT lease FROM held))
      AND (attempt_count = 0 OR id || ' ' || attempt_count = ANY (${retries}))
    RETURNING *
  ),
  settled AS MATERIALIZED (
    SELECT q.id, ${UNCHANGED.join(", ")}, attempt_count + 1 AS attempt_count, r.response_status, r.cause, r.retry_in_ms,
      r.own_failure, own_failures + r.own_failure::int AS own_failures,
      extra_attempts + r.extra::int AS extra_attempts, CASE WHEN r.extra THEN scheduled_at END AS scheduled_at,
      (CASE WHEN attempt_count = 0 THEN '[' ELSE left(attempts::text, -1) || ',' END
        || CASE WHEN erased THEN ${withoutPreviews("r.attempt")} ELSE r.attempt END || ']')::json AS attempts,
      CASE WHEN r.cause IS NULL THEN 'succeeded' ELSE coalesce(
        (SELECT ${CUTOFF_STATUS} FROM endpoint e WHERE e.id = q.endpoint_id AND q.seq <= ${CUTOFF}),
        CASE WHEN r.retry_in_ms IS NULL THEN 'failed' WHEN erased THEN 'canceled' ELSE 'pending' END)
      END AS status
    FROM taken q FULL JOIN ${results.from} ON r.id = q.id
  ),
  retried AS (${INSERT_RETRIES} FROM settled WHERE id IS NOT NULL AND status = 'pending'),
  ended AS (SELECT * FROM settled WHERE id IS NOT NULL AND status <> 'pending'),
  ${MOVE_ENDED_TO_HISTORY},
  ${changeHealth(p)},
  ${addTotals(p, isNoRepeat)}
  SELECT DISTINCT endpoint_id FROM exhausted`;
});

/**
 * Records attempts. It is one statement and no transaction, so a worker that freezes holds no lock.
 * Returns the endpoints on which a delivery ran out of attempts.
 */
export async function settle(pool: Pool, { results, health, totals }: Settlement): Promise<string[]> {
  const lanes = new Map<number, string>();
  for (const { lease, endpointId } of [...results, ...health]) lanes.set(lease, endpointId);
  const input = { results, health, totals, now: performance.now(), lanes: [...lanes] };
  const exhausted = await runSettle(pool, input, 2 * results.length);
  return exhausted.map((row) => row.endpoint_id);
}
