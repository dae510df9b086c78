import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Client } from "pg";
import { OperatorError } from "@/lib/platform/operator-error";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { withConnection } from "./connection";

export interface Migration {
  name: string;
  sql: string;
}

const FOLDER = join(PACKAGE_ROOT, "prisma", "migrations");

export async function readMigrations(): Promise<Migration[]> {
  const entries = await readdir(FOLDER, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => ({ name, sql: await readFile(join(FOLDER, name, "migration.sql"), "utf8") })),
  );
}

/** Brings the database up to date, all or nothing, and returns the names of the migrations that this call applied. */
export async function migrate(url: string): Promise<string[]> {
  const migrations = await readMigrations();
  return withConnection(url, async (client) => {
    await client.query("BEGIN ISOLATION LEVEL READ COMMITTED");
    const applied = await applyMigrations(client, migrations);
    await client.query("COMMIT");
    return applied;
  });
}

/** Runs in the caller's transaction. The lock ends with it, so it also holds behind a transaction pooler. */
export async function applyMigrations(client: Client, migrations: Migration[]): Promise<string[]> {
  await client.query("SELECT pg_advisory_xact_lock(hashtext('hookwell migrations'))");
  await client.query(`CREATE TABLE IF NOT EXISTS hookwell_migration (
    name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`);
  const done = await appliedMigrations(client);
  const unknown = done.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    throw new OperatorError(`A newer Hookwell has upgraded this database (migration ${unknown}). Run that version.`);
  }
  const due = migrations.filter(({ name }) => !done.includes(name));
  for (const { name, sql } of due) {
    await client.query(sql);
    await client.query("INSERT INTO hookwell_migration (name) VALUES ($1)", [name]);
  }
  return due.map(({ name }) => name);
}

export async function appliedMigrations(client: Client): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>("SELECT name FROM hookwell_migration ORDER BY name");
  return rows.map(({ name }) => name);
}
