import type { Pool } from "pg";
import { jsonTuple } from "@/lib/db/sql/columns";
import { statement } from "@/lib/db/sql/statement";
import { msUntil } from "@/lib/queue/fragments";
import type { Job } from "./job";
import { readEvents } from "./read-events";

export interface ClaimRequest {
  endpointId: string;
  lease: number;
  ordered: boolean;
  cutoffSeq: number;
  count: number;
  /** A delivery with a larger payload is left in the queue. */
  largestBytes: number;
}

export interface ClaimResult {
  jobs: Job[];
  /** Claimed, but their payload is gone. */
  payloadGone: string[];
  /** The smallest payload that was left for being too large, or 0. */
  tooLargeBytes: number;
  /** When the lane next has something to claim: 0 for now, null for never. */
  nextInMs: number | null;
}

function due(background: string): string {
  return `(
    SELECT ctid, payload_size FROM queued_delivery
    WHERE NOT lane.ordered AND endpoint_id = lane.endpoint_id AND ${background} AND due_at <= now()
      AND coalesce(claim, 0) < lane.lease AND seq + 0 > lane.cutoff_seq
    ORDER BY due_at LIMIT lane.count)`;
}

function nextDue(background: string): string {
  return `(SELECT min(due_at) FROM queued_delivery WHERE endpoint_id = lane.endpoint_id AND ${background} AND due_at > now())`;
}

const HEAD = `
  SELECT ctid, payload_size, due_at, claim FROM queued_delivery
  WHERE endpoint_id = lane.endpoint_id AND seq > lane.cutoff_seq ORDER BY seq LIMIT 1`;

interface ClaimedDelivery extends Omit<Job, "event" | "readAt"> {
  lease: number;
  eventId: string;
}

const CLAIMED = jsonTuple<ClaimedDelivery>({
  lease: "claim",
  id: "id",
  eventId: "event_id",
  payloadFormat: "payload_format",
  attemptCount: "attempt_count",
  extraAttempts: "extra_attempts",
  ownFailures: "own_failures",
  broughtForward: "(scheduled_at > now()) IS TRUE",
  replayed: "replayed",
});

/** But for `jobs`, each is by the position of its request. */
interface ClaimReply {
  jobs: unknown[][] | null;
  offered: Record<number, number> | null;
  tooLarge: Record<number, number> | null;
  next: Record<number, number | null> | null;
}

// Leases only rise, so a worker that lost its lane can never take a row from the lane's new holder. An ordered lane
// is offered its lowest sequence number and nothing else. Under the byte cap, every lane's first row comes before any
// lane's second. `seq + 0` keeps the planner off the index on `seq`, which would mean sorting the whole backlog.
// The reply stays small, because row locks last until it is sent and a frozen worker reads nothing.
const claimDue = statement<{ requests: readonly ClaimRequest[]; maxBytes: number }, ClaimReply>((p) => {
  const wanted = p.table("wanted", ({ requests }) => requests, {
    endpoint_id: ["text", (r) => r.endpointId],
    lease: ["bigint", (r) => r.lease],
    ordered: ["boolean", (r) => r.ordered],
    cutoff_seq: ["bigint", (r) => r.cutoffSeq],
    count: ["int", (r) => r.count],
    largest: ["int", (r) => r.largestBytes],
  });
  const maxBytes = p.one("int", (input) => input.maxBytes);
  const lease = `(${wanted.arrays.lease})[array_position(${wanted.arrays.endpoint_id}, endpoint_id)]`;
  return `
  WITH lane AS (
    SELECT * FROM ${wanted.from}
    WHERE lease = (SELECT lease FROM lane WHERE endpoint_id = wanted.endpoint_id)
      AND (SELECT true FROM lane_block WHERE endpoint_id = wanted.endpoint_id) IS NULL
  ),
  offered AS (
    SELECT position, row_id, payload_size, payload_size <= largest AS fits,
      sum(payload_size) FILTER (WHERE payload_size <= largest) OVER (ORDER BY turn, position) - payload_size AS bytes_before
    FROM lane CROSS JOIN LATERAL (
      SELECT ctid AS row_id, payload_size, row_number() OVER () AS turn FROM (
        ${due("NOT background")} UNION ALL ${due("background")} UNION ALL
        SELECT ctid, payload_size FROM (${HEAD}) head
        WHERE lane.ordered AND due_at <= now() AND coalesce(claim, 0) < lane.lease
      ) candidates LIMIT lane.count
    ) waiting
  ),
  claimed AS (
    UPDATE queued_delivery SET claim = ${lease}
    WHERE ctid = ANY (ARRAY(SELECT row_id FROM offered WHERE fits AND bytes_before < ${maxBytes}))
      AND coalesce(claim, 0) < ${lease}
    RETURNING ${CLAIMED.sql} AS job, due_at, seq, background
  )
  SELECT
    (SELECT json_agg(job ORDER BY background, due_at, seq) FROM claimed) AS jobs,
    (SELECT json_object_agg(position, count) FROM (SELECT position, count(*) FROM offered GROUP BY 1) o) AS offered,
    (SELECT json_object_agg(position, min) FROM (
      SELECT position, min(payload_size) FROM offered WHERE NOT fits GROUP BY 1) o) AS "tooLarge",
    (SELECT json_object_agg(position, ${msUntil(`CASE
      WHEN ordered THEN (SELECT due_at FROM (${HEAD}) head WHERE due_at > now())
      ELSE least(${nextDue("NOT background")}, ${nextDue("background")}) END`)}) FROM lane) AS next`;
});

function jobOf(claimed: ClaimedDelivery, event: Job["event"], readAt: number): Job {
  const { id, payloadFormat, attemptCount, extraAttempts, ownFailures, broughtForward, replayed } = claimed;
  return { id, event, payloadFormat, attemptCount, extraAttempts, ownFailures, broughtForward, replayed, readAt };
}

/** Claims due deliveries for several lanes, stopping once it has `maxBytes` of payload. Answers each request in order. */
export async function claim(pool: Pool, requests: readonly ClaimRequest[], maxBytes: number): Promise<ClaimResult[]> {
  const [reply] = await claimDue(pool, { requests, maxBytes });
  const { jobs, offered, tooLarge, next } = reply as ClaimReply;
  const claimed = jobs?.map(CLAIMED.decode) ?? [];
  const { events, readAt } = await readEvents(pool, [...new Set(claimed.map(({ eventId }) => eventId))]);

  const results = new Map<number, ClaimResult>(
    requests.map(({ lease }) => [lease, { jobs: [], payloadGone: [], tooLargeBytes: 0, nextInMs: null }]),
  );
  for (const delivery of claimed) {
    const event = events.get(delivery.eventId);
    const result = results.get(delivery.lease) as ClaimResult;
    if (event) result.jobs.push(jobOf(delivery, event, readAt));
    else result.payloadGone.push(delivery.id);
  }
  return requests.map(({ lease, count }, i) => {
    const result = results.get(lease) as ClaimResult;
    const found = offered?.[i + 1] ?? 0;
    const more = found === count || found > result.jobs.length + result.payloadGone.length;
    return { ...result, tooLargeBytes: tooLarge?.[i + 1] ?? 0, nextInMs: more ? 0 : (next?.[i + 1] ?? null) };
  });
}
