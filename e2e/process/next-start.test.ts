import { expect, it, onTestFinished } from "vitest";
import { withConnection } from "@/lib/db/connection";
import { apiCaller } from "../support/api";
import { envFor, roleForTest, sql } from "../support/database-admin";
import { startDatabaseLink } from "../support/database-link";
import { emptyDatabaseForTest, forThisTest } from "../support/for-test";
import { type Env, runHookwell, startNext } from "../support/process";
import { publishNumbered, subscribe } from "../support/sending";

const SECRET = `${"s".repeat(32)}$dollar`;
const ROOT_KEY = `hw_live_${"k".repeat(32)}`;

async function migratedDatabase(): Promise<string> {
  const DATABASE_URL = await emptyDatabaseForTest();
  expect(await runHookwell(["migrate"], { env: { DATABASE_URL, HOOKWELL_SECRET: SECRET } })).toMatchObject({ code: 0 });
  return DATABASE_URL;
}

async function nextForTest(env: Env, envFile?: string) {
  const next = await startNext({ HOOKWELL_ROOT_KEY: ROOT_KEY, CRON_SECRET: "tick", ...env }, envFile);
  onTestFinished(async () => void (await next.stop("SIGKILL")));
  return { ...next, api: apiCaller(next.url, ROOT_KEY) };
}

async function expectRefusal(env: Env, envFile: string, message: RegExp): Promise<void> {
  const next = await nextForTest(env, envFile);
  await expect.poll(next.output).toMatch(message);
  expect(await next.exited).toBe(1);
}

it("refuses a secret that Next has changed, and says how it did", async () => {
  const env = { DATABASE_URL: await migratedDatabase() };
  await expectRefusal(env, `HOOKWELL_SECRET='${SECRET}'`, /HOOKWELL_SECRET does not fit.*Next expands `\$`/s);
});

it("refuses a database that lacks a migration", async () => {
  const env = { DATABASE_URL: await migratedDatabase(), HOOKWELL_SECRET: SECRET };
  await withConnection(env.DATABASE_URL, (client) =>
    client.query("DELETE FROM hookwell_migration WHERE name = (SELECT max(name) FROM hookwell_migration)"),
  );
  await expectRefusal(env, "", /Run `hookwell migrate`/);
});

it("accepts nothing under a wrong secret when the database was away at the start", async () => {
  const link = await forThisTest(startDatabaseLink(await migratedDatabase()));
  link.refuse();
  const { api, output } = await nextForTest({ DATABASE_URL: link.url, HOOKWELL_SECRET: "x".repeat(32) });
  expect((await api("GET", "/api/health")).status).toBe(503);
  link.mend();
  expect((await api("POST", "/v1/events", { type: "invoice.paid", data: {} })).status).toBe(503);
  expect((await api("POST", "/api/dispatch", undefined, { key: "tick" })).status).toBe(503);
  await expect.poll(output).toContain("HOOKWELL_SECRET does not fit");
});

it("is the server of an installation that has no other: its worker route sends and deletes as it was told", async () => {
  const DATABASE_URL = await migratedDatabase();
  const link = await forThisTest(startDatabaseLink(DATABASE_URL));
  link.refuse();
  const told = { HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8", HOOKWELL_RETENTION_DAYS: "10" };
  const { api } = await nextForTest({ DATABASE_URL: link.url, HOOKWELL_SECRET: SECRET, ...told });
  const dispatch = async () => (await api("POST", "/api/dispatch", undefined, { key: "tick" })).body;
  expect(await dispatch()).toMatchObject({ error: { code: "service_unavailable" } });
  link.mend();

  await subscribe(api);
  const [old] = await publishNumbered(api, 2);
  expect(await dispatch()).toEqual({ attempted: 2, succeeded: 2, failed: 0 });
  await withConnection(DATABASE_URL, (client) =>
    client.query("UPDATE finished_delivery SET finished_at = now() - interval '11 days' WHERE event_id = $1", [old]),
  );
  await dispatch();
  expect((await api("GET", "/v1/webhook-deliveries")).body.data).toHaveLength(1);
});

it("refuses a database that a newer version has upgraded", async () => {
  const env = { DATABASE_URL: await migratedDatabase(), HOOKWELL_SECRET: SECRET };
  await sql(env.DATABASE_URL, "INSERT INTO hookwell_migration (name) VALUES ('9999_later')");
  await expectRefusal(env, "", /newer Hookwell.*9999_later/);
});

it("logs that the database is away, but not for each request", async () => {
  const link = await forThisTest(startDatabaseLink(await migratedDatabase()));
  link.refuse();
  const { api, output, stop } = await nextForTest({ DATABASE_URL: link.url, HOOKWELL_SECRET: SECRET });
  const replies = await Promise.all(Array.from({ length: 10 }, () => api("GET", "/v1/webhooks")));
  expect(replies.map(({ status }) => status)).toEqual(Array(10).fill(503));
  await expect.poll(output).toMatch(/"warn".*cannot start yet. The database is out of reach/);
  await expect.poll(output).toContain("Requests are being refused");
  await stop("SIGKILL");
  expect(output().match(/Requests are being refused/g)).toHaveLength(1);
});

it("revokes what other roles were granted", async () => {
  const DATABASE_URL = await migratedDatabase();
  const other = await roleForTest(DATABASE_URL);
  await sql(DATABASE_URL, `GRANT ALL ON ALL TABLES IN SCHEMA public TO ${other.name}`);
  const { api } = await nextForTest({ DATABASE_URL, HOOKWELL_SECRET: SECRET });
  expect((await api("GET", "/api/health")).status).toBe(200);
  await expect(sql(other.url, "SELECT data FROM event")).rejects.toThrow("permission denied");
});

it("keeps 0.1.0's tables for the schema that it asked for, and warns of that", async () => {
  const url = await migratedDatabase();
  await sql(url, "COMMENT ON TABLE hookwell_migration IS NULL");
  const envIn = (schema: string) => ({ ...envFor(url, `schema=${schema}`), HOOKWELL_SECRET: SECRET });
  const { api, output } = await nextForTest(envIn("hooks"));
  expect((await api("GET", "/api/health")).status).toBe(200);
  await expect.poll(output).toContain("the schema public in place of hooks");
  await expectRefusal(envIn("staging"), "", /Run `hookwell migrate`/);
});
