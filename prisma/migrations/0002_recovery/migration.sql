ALTER TABLE recovery
  ADD COLUMN event_types text[] DEFAULT ARRAY['*']::text[],
  ADD COLUMN late_search json;

ALTER TABLE recovery_step ADD COLUMN places json NOT NULL DEFAULT '{}';
