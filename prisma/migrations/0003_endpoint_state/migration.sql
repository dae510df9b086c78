-- `state` is the one reading of the columns that it is made from. It is null for a row that they leave in doubt, so
-- NOT NULL refuses that row.
ALTER TABLE endpoint
  ADD state text NOT NULL GENERATED ALWAYS AS (CASE
    WHEN (status, coalesce(disabled_reason, '')) NOT IN (('enabled', ''), ('disabled', 'manual'), ('disabled', 'auto'))
      THEN NULL
    WHEN deleted_at IS NOT NULL THEN 'deleted'
    WHEN status = 'enabled' THEN 'enabled'
    WHEN disabled_reason = 'manual' THEN 'paused'
    ELSE 'auto_disabled'
  END) STORED,
  ADD CONSTRAINT endpoint_environment CHECK (environment IN ('live', 'test')),
  ADD CONSTRAINT endpoint_has_secret_until_deleted CHECK ((json_array_length(secrets) > 0) = (deleted_at IS NULL)),
  ADD CONSTRAINT endpoint_deleted_frees_external_id CHECK (deleted_at IS NULL OR external_id IS NULL),
  ADD CONSTRAINT endpoint_limits_are_positive
    CHECK (timeout_seconds > 0 AND max_concurrency > 0 AND rate_limit_per_second > 0 AND auto_disable_after > 0);

DROP INDEX endpoint_disabled_idx;
CREATE INDEX endpoint_stopped_idx ON endpoint (state, id) WHERE state <> 'enabled';

ALTER TABLE endpoint_revision
  ADD state text NOT NULL GENERATED ALWAYS AS (CASE
    WHEN status = 'deleted' THEN 'deleted'
    WHEN status = 'enabled' AND disabled_reason IS NULL THEN 'enabled'
    WHEN status = 'disabled' AND disabled_reason = 'manual' THEN 'paused'
    WHEN status = 'disabled' AND disabled_reason = 'auto' THEN 'auto_disabled'
  END) STORED;
