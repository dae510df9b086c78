import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Client } from "pg";
import { to as copyTo } from "pg-copy-streams";
import { appliedMigrations } from "../migrate";
import { copyTarget, type Manifest, type Table, tableFile, writeManifest } from "./manifest";

/**
 * Streams every table from one snapshot. The embedded PostgreSQL has no pg_dump, and COPY's text format can be read
 * by an older server too. The manifest is written last, so an interrupted backup cannot pass for a whole one.
 */
export async function writeBackup(client: Client, folder: string, secret: string | null): Promise<Manifest> {
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL DateStyle = ISO");
  const createdAt = new Date().toISOString();
  const migrations = await appliedMigrations(client);
  const tables: Manifest["tables"] = [];
  for (const table of await tablesInLoadingOrder(client)) {
    const rows = client.query(copyTo(`COPY ${copyTarget(table)} TO STDOUT`));
    const file = createWriteStream(tableFile(folder, table), { mode: 0o600, flush: true });
    await pipeline(rows, createGzip({ level: 1 }), file);
    tables.push({ ...table, rows: rows.rowCount });
  }
  // Sequences ignore snapshots. Read after the rows, they can only be ahead of them.
  const sequences = await client.query(`
    SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
  await client.query("COMMIT");
  const manifest = { createdAt, migrations, tables, sequences: sequences.rows, secret };
  await writeManifest(folder, manifest);
  return manifest;
}

async function tablesInLoadingOrder(client: Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    WITH RECURSIVE chain (oid, depth) AS (
      SELECT c.oid, 0 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE n.nspname = current_schema() AND c.relkind = 'r' AND c.relname <> 'hookwell_migration'
      UNION
      SELECT conrelid, depth + 1 FROM chain JOIN pg_constraint ON contype = 'f' AND confrelid = chain.oid
    ) CYCLE oid SET looped USING path
    SELECT relname AS name,
           array(SELECT attname::text FROM pg_attribute
                 WHERE attrelid = oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
                 ORDER BY attnum) AS columns
    FROM chain JOIN pg_class USING (oid) WHERE NOT looped
    GROUP BY oid, relname ORDER BY max(depth), relname`);
  return rows;
}
