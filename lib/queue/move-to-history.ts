/**
 * The last part of every statement that finishes deliveries. It expects a CTE `ended` of rows just deleted from the
 * queue, with their final `status`. Being one statement with the delete, it leaves no moment in which a delivery is
 * in both tables or in neither.
 */
export const MOVE_ENDED_TO_HISTORY = `
  grouped AS (
    SELECT *, hashtextextended(concat_ws(' ', endpoint_id, event_type, status, cause, response_status), 0) AS group_id
    FROM ended
  ),
  new_groups AS (
    INSERT INTO delivery_group (id, environment, tenant, endpoint_id, event_type, status, cause, response_status)
    SELECT DISTINCT ON (group_id) group_id, environment, tenant, endpoint_id, event_type, status, cause, response_status
    FROM grouped ORDER BY group_id
    ON CONFLICT DO NOTHING
  ),
  history AS (
    INSERT INTO finished_delivery (id, group_id, attempt_count, response_status, replayed, event_id, endpoint_id,
      environment, tenant, event_type, payload_format, replay_of, status, cause, attempts)
    SELECT id, group_id, attempt_count, response_status, replayed, event_id, endpoint_id,
      environment, tenant, event_type, payload_format, replay_of, status, cause, attempts
    FROM grouped
  )`;
