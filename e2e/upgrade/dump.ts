// A dump is a script for psql, on PostgreSQL 15 or later. The embedded PostgreSQL has no pg_dump to write one.
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { Client } from "pg";
import { from as copyFrom, to as copyTo } from "pg-copy-streams";

export interface DumpedTable {
  name: string;
  columns: string[];
  /** In COPY's text format. */
  rows: string;
}

const COPY_BLOCK = /^COPY (\w+) \((.*)\) FROM stdin;\n([\s\S]*?)^\\\.\n/gm;

/** Every table comes after those it refers to. */
const TABLES = `
  WITH RECURSIVE chain (oid, depth) AS (
    SELECT oid, 0 FROM pg_class WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
    UNION SELECT conrelid, depth + 1 FROM chain JOIN pg_constraint ON confrelid = chain.oid AND conrelid <> confrelid
  )
  SELECT oid::regclass::text AS name, array(
    SELECT attname::text FROM pg_attribute
    WHERE attrelid = oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns
  FROM chain GROUP BY oid ORDER BY max(depth), name`;

/** No migration makes this table, so its definition is read from the catalogue. */
const MIGRATION_TABLE = `
  SELECT format('CREATE TABLE hookwell_migration (%s, %s);',
    string_agg(concat_ws(' ', column_name, data_type,
      CASE is_nullable WHEN 'NO' THEN 'NOT NULL' END, 'DEFAULT ' || column_default), ', ' ORDER BY ordinal_position),
    (SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'hookwell_migration'::regclass AND contype = 'p')
  ) AS sql
  FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = 'hookwell_migration'`;

const SEQUENCES = `
  SELECT format('SELECT setval(%L, %s);', sequencename, last_value) AS sql FROM pg_sequences
  WHERE schemaname = current_schema() AND last_value IS NOT NULL ORDER BY sequencename`;

/** A connection that owes nothing to the code under test, in UTC and in whichever schema holds Hookwell's tables. */
export async function inspecting<T>(url: string, work: (client: Client) => Promise<T>): Promise<T> {
  const client = new Client(url);
  try {
    await client.connect();
    await client.query(`
      SET timezone = 'UTC';
      SELECT set_config('search_path', quote_ident(schemaname), false) FROM pg_tables WHERE tablename = 'hookwell_migration'`);
    return await work(client);
  } finally {
    await client.end();
  }
}

function target({ name, columns }: Omit<DumpedTable, "rows">): string {
  return `${name} (${columns.map((column) => `"${column}"`).join(", ")})`;
}

function copyBlock(table: DumpedTable): string {
  return `COPY ${target(table)} FROM stdin;\n${table.rows}\\.\n`;
}

function tableOf([, name, columns, rows]: string[]): DumpedTable {
  return { name, columns: JSON.parse(`[${columns}]`), rows };
}

/** `migrations` are the release's own scripts, in order. */
export async function writeDump(client: Client, migrations: string[]): Promise<string> {
  const statements = async (query: string) => (await client.query(query)).rows.map(({ sql }) => `${sql}\n`).join("");
  const parts = [...migrations, await statements(MIGRATION_TABLE)];
  for (const table of (await client.query(TABLES)).rows) {
    parts.push(copyBlock({ ...table, rows: await text(client.query(copyTo(`COPY ${target(table)} TO STDOUT`))) }));
  }
  return [...parts, await statements(SEQUENCES)].join("\n");
}

export function dumpedTables(dump: string): DumpedTable[] {
  return [...dump.matchAll(COPY_BLOCK)].map(tableOf);
}

export function dumpedSequences(dump: string): { name: string; value: string }[] {
  return [...dump.matchAll(/^SELECT setval\('(\w+)', (\d+)\);$/gm)].map(([, name, value]) => ({ name, value }));
}

export function editDump(dump: string, newRows: (table: DumpedTable) => string): string {
  return dump.replace(COPY_BLOCK, (...match) => copyBlock({ ...tableOf(match), rows: newRows(tableOf(match)) }));
}

export function loadDump(url: string, dump: string): Promise<void> {
  return inspecting(url, async (client) => {
    let position = 0;
    await client.query("BEGIN");
    for (const block of dump.matchAll(COPY_BLOCK)) {
      const table = tableOf(block);
      await client.query(dump.slice(position, block.index));
      await pipeline(Readable.from([table.rows]), client.query(copyFrom(`COPY ${target(table)} FROM STDIN`)));
      position = block.index + block[0].length;
    }
    await client.query(`${dump.slice(position)} COMMIT`);
  });
}
