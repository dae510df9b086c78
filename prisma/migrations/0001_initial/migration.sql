-- Ids begin with their creation time and use the "C" collation, so byte order is time order in any locale.

CREATE TABLE note (name text PRIMARY KEY, value text NOT NULL);

CREATE TABLE api_key (
  id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  environment text NOT NULL,
  tenant text,
  scopes text[],
  digest text NOT NULL UNIQUE,
  hint text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  revoked_at timestamptz(3)
);

CREATE TABLE audit_entry (
  id text COLLATE "C" PRIMARY KEY,
  environment text NOT NULL,
  tenant text,
  actor_kind text NOT NULL,
  actor_id text NOT NULL,
  actor_label text NOT NULL,
  action text NOT NULL,
  target_id text,
  endpoint_id text COLLATE "C",
  details json NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON audit_entry (environment, id);
CREATE INDEX ON audit_entry (endpoint_id, id);

CREATE TABLE idempotency_key (
  environment text COLLATE "C" NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  request_digest text NOT NULL,
  result text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (key, tenant, environment)
);
CREATE INDEX ON idempotency_key (created_at);

CREATE TABLE tenant (
  environment text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  PRIMARY KEY (environment, name)
);

CREATE TABLE endpoint (
  id text COLLATE "C" PRIMARY KEY,
  environment text COLLATE "C" NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  external_id text,
  description text NOT NULL,
  url text NOT NULL,
  sealed_url text NOT NULL,
  url_set_by_tenant boolean NOT NULL,
  allow_http boolean NOT NULL,
  sealed_headers text NOT NULL,
  secrets json NOT NULL,
  event_types text[],
  filter json,
  payload_format text NOT NULL,
  retry_policy json NOT NULL,
  auto_disable_after integer,
  auto_disable_chosen boolean NOT NULL,
  timeout_seconds integer NOT NULL,
  max_concurrency integer NOT NULL,
  rate_limit_per_second double precision,
  ordered boolean NOT NULL,
  status text NOT NULL,
  disabled_reason text,
  cutoff_seq bigint NOT NULL DEFAULT 0,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  deleted_at timestamptz(3),
  UNIQUE (external_id, tenant, environment)
);
CREATE INDEX ON endpoint (environment, tenant, version);
CREATE INDEX ON endpoint (environment, id);
CREATE INDEX endpoint_disabled_idx ON endpoint (id) WHERE status = 'disabled';
CREATE INDEX endpoint_deleted_idx ON endpoint (deleted_at) WHERE deleted_at IS NOT NULL;

CREATE TABLE endpoint_revision (
  endpoint_id text COLLATE "C" NOT NULL REFERENCES endpoint ON DELETE CASCADE ON UPDATE CASCADE,
  version integer NOT NULL,
  changed text[],
  actor_label text NOT NULL,
  url text NOT NULL,
  event_types text[],
  filter json,
  status text NOT NULL,
  disabled_reason text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (endpoint_id, version)
);

CREATE TABLE endpoint_health (
  endpoint_id text COLLATE "C" PRIMARY KEY REFERENCES endpoint ON DELETE CASCADE ON UPDATE CASCADE,
  consecutive_failures integer NOT NULL DEFAULT 0,
  failing_since timestamptz(3),
  first_failure json,
  last_failure_at timestamptz(3),
  last_cause text,
  last_success_at timestamptz(3),
  last_success json,
  enabled_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  alerted_incident timestamptz(3),
  disabled_alert_due timestamptz(3)
) WITH (fillfactor = 50);
CREATE INDEX endpoint_health_failing_idx ON endpoint_health (failing_since) WHERE failing_since IS NOT NULL;
CREATE INDEX endpoint_health_alerted_idx ON endpoint_health (alerted_incident) WHERE alerted_incident IS NOT NULL;
CREATE INDEX endpoint_health_alert_due_idx ON endpoint_health (disabled_alert_due) WHERE disabled_alert_due IS NOT NULL;

CREATE TABLE event_type (
  environment text COLLATE "C" NOT NULL,
  type text COLLATE "C" NOT NULL,
  description text,
  fires_when text,
  example text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (environment, type)
);

CREATE TABLE event_group (
  id serial PRIMARY KEY,
  environment text COLLATE "C" NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  type text COLLATE "C" NOT NULL,
  UNIQUE (environment, tenant, type)
);
CREATE INDEX ON event_group (environment, type);

CREATE TABLE event (
  id text COLLATE "C" PRIMARY KEY,
  group_id integer NOT NULL,
  tenant_version integer NOT NULL,
  delivery_count integer NOT NULL,
  environment text COLLATE "C" NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  type text COLLATE "C" NOT NULL,
  reference text COLLATE "C",
  data bytea
) WITH (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_insert_scale_factor = 0.05);
CREATE INDEX ON event (group_id, id);
CREATE INDEX event_reference_idx ON event (reference, id) WHERE reference IS NOT NULL;

-- lz4 packs large payloads several times faster than the default, but not every build of PostgreSQL has it.
DO $$ BEGIN
  ALTER TABLE event ALTER data SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

-- With over half of each page free, a claim updates its row without touching an index.
-- Truncating on vacuum would lock the table.
CREATE TABLE queued_delivery (
  id text COLLATE "C" PRIMARY KEY,
  seq bigserial NOT NULL,
  claim bigint,
  due_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  payload_size integer NOT NULL,
  attempt_count integer NOT NULL DEFAULT 0,
  response_status integer,
  background boolean NOT NULL DEFAULT false,
  replayed boolean NOT NULL DEFAULT false,
  event_id text COLLATE "C" NOT NULL,
  endpoint_id text COLLATE "C" NOT NULL,
  environment text COLLATE "C" NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  event_type text COLLATE "C" NOT NULL,
  payload_format text NOT NULL,
  replay_of text COLLATE "C",
  cause text COLLATE "C",
  attempts json NOT NULL DEFAULT '[]'
) WITH (fillfactor = 45, vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_cost_delay = 0);
CREATE INDEX ON queued_delivery (endpoint_id, background, due_at);
CREATE INDEX ON queued_delivery (endpoint_id, seq);
CREATE INDEX ON queued_delivery (event_id);
CREATE INDEX queued_delivery_failing_idx ON queued_delivery (cause, response_status) WHERE cause IS NOT NULL;

CREATE TABLE finished_delivery (
  id text COLLATE "C" PRIMARY KEY,
  group_id bigint NOT NULL,
  finished_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  attempt_count integer NOT NULL,
  response_status integer,
  replayed boolean NOT NULL,
  event_id text COLLATE "C" NOT NULL,
  endpoint_id text COLLATE "C" NOT NULL,
  environment text COLLATE "C" NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  event_type text COLLATE "C" NOT NULL,
  payload_format text NOT NULL,
  replay_of text COLLATE "C",
  status text COLLATE "C" NOT NULL,
  cause text COLLATE "C",
  attempts json NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_insert_scale_factor = 0.05);
CREATE INDEX ON finished_delivery (group_id, id);
CREATE INDEX ON finished_delivery (event_id);
CREATE INDEX ON finished_delivery (finished_at);
CREATE INDEX finished_delivery_unsuccessful_idx ON finished_delivery (id) WHERE status <> 'succeeded';

CREATE TABLE delivery_group (
  id bigint PRIMARY KEY,
  environment text COLLATE "C" NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  endpoint_id text COLLATE "C" NOT NULL,
  event_type text COLLATE "C" NOT NULL,
  status text COLLATE "C" NOT NULL,
  cause text COLLATE "C",
  response_status integer
);
CREATE INDEX ON delivery_group (endpoint_id);
CREATE INDEX ON delivery_group (tenant);
CREATE INDEX ON delivery_group (event_type);
CREATE INDEX ON delivery_group (cause);
CREATE INDEX ON delivery_group (response_status);
CREATE INDEX ON delivery_group (status);

CREATE TABLE attempt_total (
  scope text COLLATE "C" NOT NULL,
  span_seconds integer NOT NULL,
  starts_at timestamptz(3) NOT NULL,
  event_type text COLLATE "C" NOT NULL,
  cause text COLLATE "C" NOT NULL,
  count integer NOT NULL,
  duration_sum_ms bigint NOT NULL,
  duration_max_ms integer NOT NULL,
  slow_count integer NOT NULL,
  first_at timestamptz(3) NOT NULL,
  last_at timestamptz(3) NOT NULL,
  sample_delivery_id text COLLATE "C" NOT NULL,
  PRIMARY KEY (scope, span_seconds, starts_at, event_type, cause)
) WITH (fillfactor = 80);
CREATE INDEX ON attempt_total (span_seconds, starts_at);
CREATE INDEX attempt_total_all_types_idx ON attempt_total (scope, span_seconds, starts_at) WHERE event_type = '';

CREATE TABLE lane (
  endpoint_id text COLLATE "C" PRIMARY KEY REFERENCES endpoint ON DELETE CASCADE ON UPDATE CASCADE,
  worker_id text COLLATE "C",
  lease bigserial NOT NULL,
  due_at timestamptz(3),
  hold_until timestamptz(3),
  paced_until timestamptz(3)
) WITH (fillfactor = 70, vacuum_truncate = false);
CREATE INDEX lane_due_idx ON lane (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX lane_held_idx ON lane (worker_id) WHERE worker_id IS NOT NULL;

CREATE TABLE wakeup (
  id bigserial PRIMARY KEY,
  endpoint_id text COLLATE "C" NOT NULL
) WITH (vacuum_truncate = false);

CREATE TABLE worker (
  id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  kind text NOT NULL,
  in_flight integer NOT NULL DEFAULT 0,
  started_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  seen_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE recovery (
  id text COLLATE "C" PRIMARY KEY,
  endpoint_id text COLLATE "C" NOT NULL REFERENCES endpoint ON DELETE CASCADE ON UPDATE CASCADE,
  since timestamptz(3) NOT NULL,
  until timestamptz(3) NOT NULL,
  include text[],
  status text NOT NULL,
  counts json NOT NULL,
  queued integer NOT NULL DEFAULT 0,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  finished_at timestamptz(3)
);
CREATE INDEX ON recovery (endpoint_id, id);
CREATE UNIQUE INDEX recovery_running_idx ON recovery (endpoint_id) WHERE status = 'running';

CREATE TABLE recovery_step (
  recovery_id text COLLATE "C" NOT NULL REFERENCES recovery ON DELETE CASCADE ON UPDATE CASCADE,
  position integer NOT NULL,
  event_ids text[],
  delivery_ids text[],
  PRIMARY KEY (recovery_id, position)
);

CREATE TABLE auth_user (
  id text COLLATE "C" PRIMARY KEY,
  email text NOT NULL UNIQUE,
  role text NOT NULL,
  name text NOT NULL DEFAULT '',
  email_verified boolean NOT NULL DEFAULT false,
  image text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE auth_session (
  id text PRIMARY KEY,
  user_id text COLLATE "C" NOT NULL REFERENCES auth_user ON DELETE CASCADE ON UPDATE CASCADE,
  token text NOT NULL UNIQUE,
  ip_address text,
  user_agent text,
  expires_at timestamptz(3) NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON auth_session (user_id);

CREATE TABLE auth_account (
  id text PRIMARY KEY,
  user_id text COLLATE "C" NOT NULL REFERENCES auth_user ON DELETE CASCADE ON UPDATE CASCADE,
  account_id text NOT NULL,
  provider_id text NOT NULL,
  password text,
  access_token text,
  refresh_token text,
  id_token text,
  access_token_expires_at timestamptz(3),
  refresh_token_expires_at timestamptz(3),
  scope text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON auth_account (user_id);

CREATE TABLE auth_verification (
  id text PRIMARY KEY,
  identifier text NOT NULL,
  value text NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE pass (
  digest text PRIMARY KEY,
  purpose text NOT NULL,
  subject text NOT NULL,
  "grant" text NOT NULL,
  issued_by text NOT NULL,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX ON pass (subject);
CREATE INDEX ON pass (expires_at);

CREATE TABLE password_try (
  key text PRIMARY KEY,
  count integer NOT NULL,
  resets_at timestamptz(3) NOT NULL
);
