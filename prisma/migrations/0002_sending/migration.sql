ALTER TABLE queued_delivery
  ADD extra_attempts integer NOT NULL DEFAULT 0,
  ADD scheduled_at timestamptz(3),
  ADD erased boolean NOT NULL DEFAULT false;

ALTER TABLE endpoint_health
  ADD streak_from timestamptz(3),
  ADD streak_to timestamptz(3);

-- The audit log names every payload that a person erased. Retention catches up on the previews of the others.
WITH erased AS (SELECT ARRAY(SELECT target_id FROM audit_entry WHERE action = 'event.payload_erased') AS ids),
queued AS (
  UPDATE queued_delivery
  SET erased = true, attempts = regexp_replace(attempts::text, $$"preview":"([^"\\]|\\.)*"$$, '"preview":null', 'g')::json
  WHERE event_id = ANY ((SELECT ids FROM erased)::text[])
)
UPDATE finished_delivery
SET attempts = regexp_replace(attempts::text, $$"preview":"([^"\\]|\\.)*"$$, '"preview":null', 'g')::json
WHERE event_id = ANY ((SELECT ids FROM erased)::text[]);
