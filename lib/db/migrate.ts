import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Client, escapeIdentifier, escapeLiteral } from "pg";
import { OperatorError } from "@/lib/platform/operator-error";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import type { DatabaseClient } from "./connect/database-client";
import { INSTALLATION_MARK } from "./connect/schema";
import { withConnection } from "./connection";
import { hasSqlState } from "./errors";
import { revokeFromOthers } from "./grants";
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

/** Runs in the caller's transaction. The lock ends with it, so it also holds behind a transaction pooler. */
export async function applyMigrations(client: DatabaseClient, migrations: Migration[]): Promise<string[]> {
  const { schema } = client.session;
  await client.query("SELECT pg_advisory_xact_lock(hashtext('hookwell migrations'), hashtext($1))", [schema]);
  const owner = await findOwner(client);
  if (!owner) await install(client, schema);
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

/** Which of the `known` migrations the database has had. It must have had no other. */
export async function appliedMigrations(client: Client, known: Migration[]): Promise<Migration[]> {
  const { rows } = await client.query<{ name: string }>("SELECT name FROM hookwell_migration ORDER BY name");
  return rows.map(({ name }) => {
    const migration = known.find((candidate) => candidate.name === name);
    if (migration) return migration;
    throw new OperatorError(`A newer Hookwell has upgraded this database (migration ${name}). Run that version.`);
  });
}

/** The quoted name of the role that owns the tables, if there are any. This connection's role must be it or its member. */
async function findOwner(client: DatabaseClient): Promise<string | undefined> {
  const { schema } = client.session;
  const { rows } = await client.query<{ owner: string; role: string; member: boolean }>(
    `SELECT relowner::regrole::text AS owner, quote_ident(current_user) AS role, pg_has_role(relowner, 'USAGE') AS member
     FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = $1 AND relname = 'hookwell_migration'`,
    [schema],
  );
  const [found] = rows;
  if (!found || found.member) return found?.owner;
  throw new OperatorError(
    `Hookwell's tables in the schema ${schema} belong to the role ${found.owner}. Connect as that role, or run ` +
      `GRANT ${found.owner} TO ${found.role}. For a separate installation, choose another schema in DATABASE_URL.`,
  );
}

async function install(client: Client, schema: string): Promise<void> {
  const name = escapeIdentifier(schema);
  // IF NOT EXISTS would need the right to create schemas even when this one is there.
  const { rowCount } = await client.query("SELECT FROM pg_namespace WHERE nspname = $1", [schema]);
  await client
    .query(`${rowCount ? "" : `CREATE SCHEMA ${name};`}
      CREATE TABLE ${name}.hookwell_migration (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
      COMMENT ON TABLE ${name}.hookwell_migration IS ${escapeLiteral(INSTALLATION_MARK)}`)
    .catch((error: Error) => {
      if (!hasSqlState(error, PERMISSION_DENIED)) throw error;
      const cure = rowCount ? `GRANT USAGE, CREATE ON SCHEMA ${name} TO` : `CREATE SCHEMA ${name} AUTHORIZATION`;
      throw new OperatorError(`${error.message}. As the database's owner, run ${cure} the role in DATABASE_URL.`);
    });
}
