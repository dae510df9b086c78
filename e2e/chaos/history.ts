import type { Pool } from "pg";
import { until } from "../support/until";
import type { StoredDelivery } from "./checker";

/** Longer than a take-over, so that only a queue that nobody will ever move counts as stuck. */
const STUCK_MS = 60_000;

const DELIVERIES = `
  SELECT id, event_id AS "eventId", status, (
    SELECT coalesce(json_agg(
      json_build_object('at', a -> 'at', 'statusCode', a -> 'statusCode', 'cause', a -> 'cause')), '[]')
    FROM json_array_elements(attempts) a) AS attempts
  FROM (
    SELECT id, event_id, endpoint_id, status, attempts FROM finished_delivery
    UNION ALL SELECT id, event_id, endpoint_id, 'pending', attempts FROM queued_delivery
  ) d WHERE endpoint_id = $1`;

/** Reads the database directly, so that the checker does not depend on the code it checks. */
export class History {
  private readonly firstSeen = new Map<string, string>();
  private seenUpTo = new Date(0);

  constructor(private readonly pool: Pool) {}

  /** Notes the final statuses that have appeared since the last call. */
  async observe(): Promise<void> {
    const { rows } = await this.pool.query(
      "SELECT id, status, finished_at FROM finished_delivery WHERE finished_at >= $1 ORDER BY finished_at",
      [this.seenUpTo],
    );
    for (const { id, status } of rows) if (!this.firstSeen.has(id)) this.firstSeen.set(id, status);
    this.seenUpTo = rows.at(-1)?.finished_at ?? this.seenUpTo;
  }

  async count(from: string): Promise<number> {
    return (await this.pool.query(`SELECT count(*)::int FROM ${from}`)).rows[0].count;
  }

  /** Waits until no work is left, or what is left has stopped moving. */
  async drained(): Promise<void> {
    let last = { left: -1, at: 0 };
    const settled = async (): Promise<boolean> => {
      const left =
        (await this.count("resumable_operation WHERE finished_at IS NULL")) + (await this.count("queued_delivery"));
      if (left !== last.left) last = { left, at: Date.now() };
      return left === 0 || Date.now() - last.at > STUCK_MS;
    };
    await until("the queue to drain", settled, 30 * 60_000);
  }

  async deliveriesOf(endpointId: string): Promise<StoredDelivery[]> {
    const { rows } = await this.pool.query(DELIVERIES, [endpointId]);
    return rows.map((row) => ({ ...row, seenAs: this.firstSeen.get(row.id) }));
  }

  /** From the revisions, because a later pause and resume would hide it in the endpoint's status. */
  async autoDisablingsOf(endpointId: string): Promise<number[]> {
    const revisions = "SELECT created_at FROM endpoint_revision WHERE endpoint_id = $1 AND disabled_reason = 'auto'";
    return (await this.pool.query(revisions, [endpointId])).rows.map((row) => row.created_at.getTime());
  }

  /** Deletes a delivery that is waiting for its first retry, as a faulty queue might. */
  async plantLoss(): Promise<void> {
    const lose = `
      DELETE FROM queued_delivery
      WHERE id = (SELECT id FROM queued_delivery WHERE attempt_count = 1 AND NOT replayed AND claim IS NULL LIMIT 1)`;
    await until("a delivery to lose", async () => (await this.pool.query(lose).catch(() => null))?.rowCount);
  }
}
