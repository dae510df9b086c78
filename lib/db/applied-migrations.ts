import type { Client } from "pg";
import { OperatorError } from "@/lib/platform/operator-error";
import type { Migration } from "./migrate";

/** The names of the migrations that the database has had: none, if it is empty. */
export async function migrationsOf(client: Client): Promise<string[]> {
  const { rowCount } = await client.query("SELECT WHERE to_regclass('hookwell_migration') IS NOT NULL");
  if (!rowCount) return [];
  const { rows } = await client.query<{ name: string }>("SELECT name FROM hookwell_migration ORDER BY name");
  return rows.map(({ name }) => name);
}

/** Which of the `known` migrations the database has had. It must have had no other. */
export async function appliedMigrations(client: Client, known: Migration[]): Promise<Migration[]> {
  return (await migrationsOf(client)).map((name) => {
    const migration = known.find((candidate) => candidate.name === name);
    if (migration) return migration;
    throw new OperatorError(`A newer Hookwell has upgraded this database (migration ${name}). Run that version.`);
  });
}
