import { createHash, randomBytes } from "node:crypto";
import { withConnection } from "@/lib/db/connection";
import { migrate, readMigrations } from "@/lib/db/migrate";

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

/** A database of the test's own: migrated, unless it is to be `empty`. */
export async function createDatabase({ empty = false } = {}): Promise<TestDatabase> {
  const name = `hookwell_test_${randomBytes(6).toString("hex")}`;
  await administer(`CREATE DATABASE ${name} TEMPLATE ${empty ? "template0" : await migratedTemplate()}`);
  // Far from UTC and off the hour, so that no test passes by the luck of the server's zone.
  await administer(`ALTER DATABASE ${name} SET timezone = 'Asia/Kolkata'`);
  return { url: urlOf(name), drop: () => administer(`DROP DATABASE ${name} WITH (FORCE)`) };
}

/** Named after the migrations, so that a server kept between runs never serves a stale schema. */
async function migratedTemplate(): Promise<string> {
  const migrations = JSON.stringify(await readMigrations());
  const name = `hookwell_template_${createHash("sha256").update(migrations).digest("hex").slice(0, 12)}`;
  await withConnection(serverUrl(), async (client) => {
    await client.query("SELECT pg_advisory_lock(hashtext($1))", [name]);
    const found = await client.query("SELECT FROM pg_database WHERE datname = $1", [name]);
    if (found.rowCount) return;
    await client.query(`DROP DATABASE IF EXISTS ${name}_draft`);
    await client.query(`CREATE DATABASE ${name}_draft TEMPLATE template0`);
    await migrate(urlOf(`${name}_draft`));
    await client.query(`ALTER DATABASE ${name}_draft RENAME TO ${name}`);
  });
  return name;
}

async function administer(sql: string): Promise<void> {
  await withConnection(serverUrl(), (client) => client.query(sql));
}

function urlOf(database: string): string {
  return Object.assign(new URL(serverUrl()), { pathname: `/${database}` }).href;
}

function serverUrl(): string {
  const url = process.env.TEST_DATABASE_URL;
  if (!url) throw new Error("TEST_DATABASE_URL is not set: the test runner's global set-up provides it");
  return url;
}
