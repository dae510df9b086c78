/**
 * Released tables whose rows a migration has moved. Each query reads them back from where they are now, in the shape
 * that the release gave them, so that they can be compared like any others.
 */
export const RESHAPED: Record<string, string> = {
  note: "SELECT name, value FROM note UNION ALL SELECT name, value FROM sweep_bookmark",
  recovery: `
    SELECT id, endpoint_id, input -> 'include' AS include, counts, done AS queued, created_at, finished_at,
      to_timestamp((input ->> 'since')::numeric / 1000)::timestamptz(3) AS since,
      to_timestamp((input ->> 'until')::numeric / 1000)::timestamptz(3) AS until,
      CASE status WHEN 'working' THEN 'running' ELSE status END AS status
    FROM resumable_operation WHERE kind = 'recovery'`,
  // A step held up to a thousand, in the order of their events.
  recovery_step: `
    SELECT operation_id AS recovery_id, position,
      coalesce(array_agg(target_id) FILTER (WHERE action = 'queue'), '{}') AS event_ids,
      coalesce(array_agg(target_id) FILTER (WHERE action = 'bring_forward'), '{}') AS delivery_ids
    FROM (SELECT *, (row_number() OVER (PARTITION BY operation_id ORDER BY key) - 1) / 1000 AS position FROM operation_item) item
    GROUP BY 1, 2`,
};
