CREATE TABLE "installation" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "retention_days" DOUBLE PRECISION,
    "payload_retention_days" DOUBLE PRECISION,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "allow_networks" TEXT[] NOT NULL DEFAULT ARRAY[]::TEXT[],
    "extra_authorities" TEXT NOT NULL DEFAULT '',
    "public_url" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

-- Nothing says how long a database that is in use was meant to keep its history, so it gets a row with no retention.
-- A new one gets its row, and the default, from its first server.
INSERT INTO "installation" ("id")
SELECT true WHERE EXISTS (SELECT FROM "note" WHERE "name" = 'secret_key_id') OR EXISTS (SELECT FROM "event");
