CREATE TABLE resumable_operation (
  id text COLLATE "C" PRIMARY KEY,
  kind text NOT NULL,
  environment text NOT NULL,
  tenant text,
  endpoint_id text COLLATE "C" REFERENCES endpoint ON DELETE CASCADE ON UPDATE CASCADE,
  input json NOT NULL,
  status text NOT NULL CHECK (status IN ('counting', 'working', 'done', 'canceled')),
  counts json NOT NULL DEFAULT '{}',
  done integer NOT NULL DEFAULT 0,
  cursor json,
  due_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  finished_at timestamptz(3),
  CONSTRAINT operation_finished_when_ended CHECK ((finished_at IS NOT NULL) = (status IN ('done', 'canceled'))),
  CONSTRAINT operation_due_until_ended CHECK (due_at IS NOT NULL OR finished_at IS NOT NULL)
);
CREATE INDEX ON resumable_operation (endpoint_id, id);
CREATE INDEX operation_due_idx ON resumable_operation (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX operation_finished_idx ON resumable_operation (finished_at) WHERE due_at IS NULL;
CREATE UNIQUE INDEX operation_one_recovery_idx ON resumable_operation (endpoint_id) WHERE kind = 'recovery' AND finished_at IS NULL;

CREATE TABLE operation_item (
  operation_id text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  action text NOT NULL,
  target_id text COLLATE "C" NOT NULL,
  PRIMARY KEY (operation_id, key)
);

CREATE TABLE lane_block (
  endpoint_id text COLLATE "C" PRIMARY KEY REFERENCES endpoint ON DELETE CASCADE ON UPDATE CASCADE
);

-- A recovery becomes an operation that has been counted, and what its steps held becomes its items.
INSERT INTO resumable_operation (
  id, kind, environment, tenant, endpoint_id, input, status, counts, done, cursor, due_at, created_at, finished_at)
SELECT r.id, 'recovery', e.environment, e.tenant, e.id,
  json_build_object(
    'since', (extract(epoch FROM since) * 1000)::bigint, 'until', (extract(epoch FROM until) * 1000)::bigint,
    'include', include, 'eventTypes', r.event_types, 'cutoffSeq', e.cutoff_seq),
  CASE WHEN running THEN 'working' ELSE r.status END, counts, queued,
  CASE WHEN running THEN '{"pass":"queue","after":null,"order":null}'::json END,
  CASE WHEN running THEN r.created_at END, r.created_at, finished_at
FROM recovery r JOIN endpoint e ON e.id = r.endpoint_id, LATERAL (SELECT r.status = 'running' AS running) s;

INSERT INTO operation_item (operation_id, key, action, target_id)
SELECT recovery_id, event_id, 'queue', event_id FROM recovery_step, unnest(event_ids) event_id
UNION ALL
SELECT recovery_id, concat_ws(' ', (SELECT event_id FROM queued_delivery WHERE id = delivery_id), delivery_id),
  'bring_forward', delivery_id
FROM recovery_step, unnest(delivery_ids) delivery_id
ON CONFLICT DO NOTHING;

INSERT INTO lane_block (endpoint_id)
SELECT e.id FROM recovery r JOIN endpoint e ON e.id = r.endpoint_id WHERE r.status = 'running' AND e.ordered;

DROP TABLE recovery_step;
DROP TABLE recovery;

-- `note` held three other things, told apart by the start of their names.
CREATE TABLE sweep_bookmark (name text PRIMARY KEY, value text NOT NULL);

INSERT INTO sweep_bookmark (name, value) SELECT name, value FROM note WHERE starts_with(name, 'retention.');

CREATE TABLE owed_alert (
  id bigserial PRIMARY KEY,
  key text NOT NULL,
  type text NOT NULL,
  endpoint_id text COLLATE "C" NOT NULL,
  environment text NOT NULL,
  tenant text NOT NULL,
  cause text
);

INSERT INTO owed_alert (key, type, endpoint_id, environment, tenant, cause)
SELECT alert ->> 'key', alert ->> 'type', alert ->> 'endpointId', alert ->> 'environment', alert ->> 'tenant',
  alert ->> 'cause'
FROM (SELECT name, value::json AS alert FROM note WHERE starts_with(name, 'alert ')) owed ORDER BY name;

CREATE TABLE expired_total (
  environment text NOT NULL,
  cause text NOT NULL,
  count bigint NOT NULL,
  duration_sum_ms bigint NOT NULL,
  PRIMARY KEY (environment, cause)
);

INSERT INTO expired_total (environment, cause, count, duration_sum_ms)
SELECT split_part(name, ' ', 2), split_part(name, ' ', 4),
  coalesce(sum(value::bigint) FILTER (WHERE split_part(name, ' ', 3) = 'count'), 0),
  coalesce(sum(value::bigint) FILTER (WHERE split_part(name, ' ', 3) = 'duration_ms'), 0)
FROM note WHERE starts_with(name, 'carried ') GROUP BY 1, 2;

DELETE FROM note WHERE name ~ '^(retention\.|alert |carried )';
