import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Client } from "pg";
import { to as copyTo } from "pg-copy-streams";
import type { DatabaseClient } from "@/lib/db/connect/database-client";
import { OperatorError } from "@/lib/platform/operator-error";
import { appliedMigrations } from "../applied-migrations";
import { readMigrations } from "../migrate";
import { ownRelations } from "../relations";
import { copyTarget, type Manifest, type Table, tableFile, writeManifest } from "./manifest";

/**
 * Streams every table from one snapshot. The embedded PostgreSQL has no pg_dump, and COPY's text format can be read
 * by an older server too. The manifest is written last, so an interrupted backup cannot pass for a whole one.
 */
export async function writeBackup(client: DatabaseClient, folder: string, secret: string | null): Promise<Manifest> {
  // A row security policy must fail the backup, not thin it out.
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL row_security = off");
  const createdAt = new Date().toISOString();
  const applied = await appliedMigrations(client, await readMigrations());
  if (applied.length === 0) {
    throw new OperatorError(`The schema ${client.session.schema} holds no Hookwell tables. Check DATABASE_URL.`);
  }
  const relations = await ownRelations(client, applied);
  const oids = relations.filter(({ name }) => name !== "hookwell_migration").map(({ oid }) => oid);
  const tables: Manifest["tables"] = [];
  for (const table of await tablesInLoadingOrder(client, oids)) {
    const rows = client.query(copyTo(`COPY ${copyTarget(table)} TO STDOUT`));
    const file = createWriteStream(tableFile(folder, table), { mode: 0o600, flush: true });
    await pipeline(rows, createGzip({ level: 1 }), file);
    tables.push({ ...table, rows: rows.rowCount });
  }
  // Sequences ignore snapshots. Read after the rows, they can only be ahead of them.
  const sequences = await client.query(
    `SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
     WHERE schemaname = current_schema() AND sequencename = ANY ($1) AND last_value IS NOT NULL`,
    [relations.map(({ name }) => name)],
  );
  await client.query("COMMIT");
  const manifest = {
    createdAt,
    migrations: applied.map(({ name }) => name),
    tables,
    sequences: sequences.rows,
    secret,
  };
  await writeManifest(folder, manifest);
  return manifest;
}

async function tablesInLoadingOrder(client: Client, oids: number[]): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `
    WITH RECURSIVE chain (oid, depth) AS (
      SELECT oid, 0 FROM pg_class WHERE oid = ANY ($1) AND relkind = 'r'
      UNION
      SELECT conrelid, depth + 1 FROM chain JOIN pg_constraint ON contype = 'f' AND confrelid = chain.oid
    ) CYCLE oid SET looped USING path
    SELECT relname AS name,
           array(SELECT attname::text FROM pg_attribute
                 WHERE attrelid = oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
                 ORDER BY attnum) AS columns
    FROM chain JOIN pg_class USING (oid) WHERE NOT looped AND oid = ANY ($1)
    GROUP BY oid, relname ORDER BY max(depth), relname`,
    [oids],
  );
  return rows;
}
