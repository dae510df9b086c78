// Rules that several statements share. Each names the aliases that it expects.

/** Queued delivery `q` is waiting: nobody claimed it, or the claim went void when its lane changed hands. */
export const IS_PENDING = "q.claim IS DISTINCT FROM (SELECT lease FROM lane WHERE endpoint_id = q.endpoint_id)";

/**
 * Deliveries to endpoint `e` with a sequence number up to this are never sent. While it is deleted or auto-disabled
 * that is all of them, which covers a publish that was committing at the moment of the cutoff.
 */
export const CUTOFF =
  "CASE WHEN e.state IN ('deleted', 'auto_disabled') THEN 9223372036854775807 ELSE e.cutoff_seq END";

/** How a delivery under the cutoff of endpoint `e` ends. */
export const CUTOFF_STATUS = "CASE WHEN e.state = 'deleted' THEN 'canceled' ELSE 'failed' END";

/** When lane `l` next has work, or null for never. */
export const NEXT_DUE = `(
  SELECT CASE
    WHEN head.seq IS NULL THEN NULL
    WHEN head.seq <= ${CUTOFF} THEN now()
    WHEN e.state <> 'enabled' THEN NULL
    WHEN e.ordered THEN greatest(l.hold_until, head.due_at)
    ELSE greatest(l.hold_until, least(
      (SELECT min(due_at) FROM queued_delivery WHERE endpoint_id = e.id AND NOT background),
      (SELECT min(due_at) FROM queued_delivery WHERE endpoint_id = e.id AND background)))
  END
  FROM endpoint e
  LEFT JOIN LATERAL (SELECT seq, due_at FROM queued_delivery WHERE endpoint_id = e.id ORDER BY seq LIMIT 1) head ON true
  WHERE e.id = l.endpoint_id
)`;

/** Times cross to and from a worker as milliseconds from now, so its clock need not agree with the database's. */
export function inMs(milliseconds: string): string {
  return `now() + ${milliseconds} * interval '1 millisecond'`;
}

export function msUntil(time: string): string {
  return `(extract(epoch FROM ${time} - now()) * 1000)::float8`;
}

/** For a time that a worker measured, in milliseconds since the epoch. */
export function fromEpochMs(milliseconds: string): string {
  return `to_timestamp((${milliseconds})::float8 / 1000)`;
}
