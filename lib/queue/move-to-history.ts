import { insertSelect, sameNames } from "@/lib/db/sql/columns";

const GROUP_COLUMNS = sameNames(
  "environment",
  "tenant",
  "endpoint_id",
  "event_type",
  "status",
  "cause",
  "response_status",
);
const OWN_COLUMNS = sameNames(
  "id",
  "group_id",
  "event_id",
  "payload_format",
  "replayed",
  "replay_of",
  "attempt_count",
  "attempts",
);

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
    ${insertSelect("delivery_group", { id: "group_id", ...GROUP_COLUMNS })}
    FROM (SELECT DISTINCT ON (group_id) group_id, ${Object.keys(GROUP_COLUMNS).join(", ")} FROM grouped ORDER BY group_id) g
    ON CONFLICT DO NOTHING
  ),
  history AS (${insertSelect("finished_delivery", { ...GROUP_COLUMNS, ...OWN_COLUMNS })} FROM grouped)`;
