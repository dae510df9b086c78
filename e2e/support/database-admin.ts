// What a database's administrator does, on connections that have none of Hookwell's settings.
import { randomBytes } from "node:crypto";
import { Client, type QueryResultRow } from "pg";
import { onTestFinished } from "vitest";
import type { Env } from "./process";

/** The rows of the last statement. */
export async function sql(url: string, text: string): Promise<QueryResultRow[]> {
  const client = new Client(url).on("error", () => {});
  await client.connect();
  const results = [await client.query(text).finally(() => client.end())].flat();
  return results.at(-1)?.rows ?? [];
}

/** A role with no rights, and the URL by which it reaches the database. It ends with the test. */
export async function roleForTest(databaseUrl: string): Promise<{ name: string; url: string }> {
  const name = `hookwell_test_${randomBytes(6).toString("hex")}`;
  await sql(databaseUrl, `CREATE ROLE ${name} LOGIN PASSWORD '${name}'`);
  onTestFinished(async () => void (await sql(databaseUrl, `DROP OWNED BY ${name} CASCADE; DROP ROLE ${name}`)));
  return { name, url: Object.assign(new URL(databaseUrl), { username: name, password: name }).href };
}

/** Sets what new sessions of the database begin with. */
export async function setDefaults(url: string, settings: Record<string, string>): Promise<void> {
  const database = new URL(url).pathname.slice(1);
  const changes = Object.entries(settings).map(
    ([name, value]) => `ALTER DATABASE ${database} SET ${name} = '${value}';`,
  );
  await sql(url, `BEGIN READ WRITE; ${changes.join("")} COMMIT`);
}

/** The settings for a command on this database, with `options` added to its URL as they stand. */
export function envFor(url: string, options = "", secret = "s"): Env {
  const joint = url.includes("?") ? "&" : "?";
  return { DATABASE_URL: options ? url + joint + options : url, HOOKWELL_SECRET: secret.repeat(32) };
}
