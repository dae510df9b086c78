import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { escapeIdentifier } from "pg";
import { OperatorError } from "@/lib/platform/operator-error";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { appliedMigrations } from "./applied-migrations";
import type { DatabaseClient } from "./connect/database-client";
import { withConnection } from "./connection";
import { hasSqlState } from "./errors";
import { revokeFromOthers } from "./grants";
import { lockAsOwner, markTables } from "./ownership";
import { ownRelations } from "./relations";

export interface Migration {
  name: string;
  sql: string;
}

const FOLDER = join(PACKAGE_ROOT, "prisma", "migrations");
const PERMISSION_DENIED = "42501";

export async function readMigrations(): Promise<Migration[]> {
  const entries = await readdir(FOLDER, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => ({ name, sql: await readFile(join(FOLDER, name, "migration.sql"), "utf8") })),
  );
}

/**
 * Brings the database up to date, all or nothing, and returns the names of the migrations that this call applied.
 * If `check` throws, the database is left as it was.
 */
export async function migrate(url: string, check?: (client: DatabaseClient) => Promise<void>): Promise<string[]> {
  const migrations = await readMigrations();
  return withConnection(url, async (client) => {
    await client.query("BEGIN");
    const applied = await applyMigrations(client, migrations);
    await check?.(client);
    await client.query("COMMIT");
    return applied;
  });
}

/** Runs in the caller's transaction. */
export async function applyMigrations(client: DatabaseClient, migrations: Migration[]): Promise<string[]> {
  const owner = await lockAsOwner(client);
  if (!owner) await install(client);
  const done = await appliedMigrations(client, migrations);
  const due = migrations.filter((migration) => !done.includes(migration));
  // New tables go to the same owner whoever migrates, since no other role is granted anything.
  if (owner && due.length > 0) await client.query(`SET LOCAL ROLE ${owner}`);
  for (const { name, sql } of due) {
    await client.query(sql);
    await client.query("INSERT INTO hookwell_migration (name) VALUES ($1)", [name]);
  }
  await revokeFromOthers(client, await ownRelations(client, migrations));
  return due.map(({ name }) => name);
}

async function install(client: DatabaseClient): Promise<void> {
  const { schema } = client.session;
  const name = escapeIdentifier(schema);
  // IF NOT EXISTS would need the right to create schemas even when this one is there.
  const { rowCount } = await client.query("SELECT FROM pg_namespace WHERE nspname = $1", [schema]);
  await client
    .query(`${rowCount ? "" : `CREATE SCHEMA ${name};`}
      CREATE TABLE ${name}.hookwell_migration (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`)
    .catch((error: Error) => {
      if (!hasSqlState(error, PERMISSION_DENIED)) throw error;
      const cure = rowCount ? `GRANT USAGE, CREATE ON SCHEMA ${name} TO` : `CREATE SCHEMA ${name} AUTHORIZATION`;
      throw new OperatorError(`${error.message}. As the database's owner, run ${cure} the role in DATABASE_URL.`);
    });
  await markTables(client);
}
