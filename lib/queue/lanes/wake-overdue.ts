import type { Pool } from "pg";
import { NEXT_DUE } from "@/lib/queue/fragments";

// Steps through the index from one endpoint to the next, so it costs a few probes for each endpoint that has a queue,
// however long the queues are and however many endpoints are idle.
const WAKE_OVERDUE = `
  WITH RECURSIVE queued AS (
    SELECT min(endpoint_id) AS id FROM queued_delivery
    UNION ALL
    SELECT (SELECT min(endpoint_id) FROM queued_delivery WHERE endpoint_id > queued.id) FROM queued WHERE id IS NOT NULL
  ),
  orphans AS (DELETE FROM wakeup WHERE NOT EXISTS (SELECT FROM lane WHERE endpoint_id = wakeup.endpoint_id))
  INSERT INTO wakeup (endpoint_id)
  SELECT endpoint_id FROM lane l
  WHERE endpoint_id = ANY (ARRAY(SELECT id FROM queued)) AND coalesce(due_at > now(), true) AND ${NEXT_DUE} <= now()`;

/**
 * Wakes every lane that has due work. It catches the one write that comes with no wake-up: a delivery inserted already
 * claimed, by a process that lost the lane before the insert committed.
 */
export async function wakeOverdueLanes({ pool }: { pool: Pool }): Promise<void> {
  await pool.query(WAKE_OVERDUE);
}
