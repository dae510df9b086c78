ALTER TABLE tenant ADD enabled_version integer NOT NULL DEFAULT 0;
