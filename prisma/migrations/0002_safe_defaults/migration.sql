CREATE TABLE installation (
  id boolean PRIMARY KEY DEFAULT true,
  retention_days double precision,
  payload_retention_days double precision,
  revision integer NOT NULL DEFAULT 0,
  allow_networks text[] NOT NULL DEFAULT ARRAY[]::text[],
  extra_authorities text NOT NULL DEFAULT '',
  public_url text NOT NULL DEFAULT ''
);

-- Nothing says how long a database that is in use was meant to keep its history, so it gets a row with no retention.
-- A new one gets its row, and the default, from its first server.
INSERT INTO installation (id)
SELECT true WHERE EXISTS (SELECT FROM note WHERE name = 'secret_key_id') OR EXISTS (SELECT FROM event);

-- Links that were made before their user last changed their password. Each was good for a fixed time.
DELETE FROM pass USING auth_user u, auth_account a
WHERE u.email = pass.subject AND a.user_id = u.id AND a.updated_at > pass.expires_at - CASE pass.purpose
  WHEN 'password_reset' THEN interval '24 hours'
  WHEN 'sign_in' THEN interval '1 hour'
END;

-- The audit log names every payload that a person erased. Retention catches up on the previews of the others.
UPDATE finished_delivery
SET attempts = regexp_replace(attempts::text, $$"preview":"([^"\\]|\\.)*"$$, '"preview":null', 'g')::json
WHERE event_id = ANY (ARRAY(SELECT target_id FROM audit_entry WHERE action = 'event.payload_erased'));

ALTER TABLE recovery
  ADD event_types text[] DEFAULT ARRAY['*']::text[],
  ADD late_search json;

ALTER TABLE recovery_step ADD places json NOT NULL DEFAULT '{}';

ALTER TABLE tenant ADD enabled_version integer NOT NULL DEFAULT 0;

-- Nothing says who entered the header values that are stored already, so they count as the staff's.
ALTER TABLE endpoint ADD entered_by_tenant text[] DEFAULT ARRAY[]::text[];
UPDATE endpoint SET entered_by_tenant = '{url}' WHERE url_set_by_tenant;

ALTER TABLE endpoint_health
  ADD streak_from timestamptz(3),
  ADD streak_to timestamptz(3);

ALTER TABLE queued_delivery
  ADD extra_attempts integer NOT NULL DEFAULT 0,
  ADD own_failures integer NOT NULL DEFAULT 0,
  ADD scheduled_at timestamptz(3),
  ADD keeps_format boolean NOT NULL DEFAULT false,
  ADD erased boolean NOT NULL DEFAULT false;

-- A recovery sets `replay_of` too, so only the audit log says which deliveries Replay made.
UPDATE queued_delivery SET keeps_format = true
WHERE id = ANY (ARRAY(SELECT details ->> 'deliveryId' FROM audit_entry WHERE action = 'delivery.replayed'));

UPDATE queued_delivery
SET erased = true, attempts = regexp_replace(attempts::text, $$"preview":"([^"\\]|\\.)*"$$, '"preview":null', 'g')::json
WHERE event_id = ANY (ARRAY(SELECT target_id FROM audit_entry WHERE action = 'event.payload_erased'));
