import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { withConnection } from "@/lib/db/connection";
import { migrate } from "@/lib/db/migrate";
import { markTables } from "@/lib/db/ownership";
import { vacuumQueue } from "@/lib/queue/vacuum";
import { applyRetention } from "@/lib/services/retention/apply";
import { publishOne } from "../support/calls";
import { envFor, roleForTest, sql } from "../support/database-admin";
import { poolerForTest } from "../support/database-pooler";
import { emptyDatabaseForTest, folderForTest } from "../support/for-test";
import { type Env, runHookwell } from "../support/process";
import { eventually, instanceForTest, subscribe } from "../support/sending";
import { expectDelivered, serverForTest } from "./helpers";

async function installedIn(url: string): Promise<string[]> {
  const rows = await sql(url, "SELECT schemaname FROM pg_tables WHERE tablename = 'event' ORDER BY schemaname::text");
  return rows.map(({ schemaname }) => schemaname);
}

/** Creating an endpoint takes Prisma's model queries, and publishing and sending take plain SQL. */
async function expectToWork(env: Env): Promise<void> {
  const server = await serverForTest({ env });
  const tenant = randomUUID();
  await subscribe(server.api, undefined, { tenant });
  await expectDelivered(server, (await publishOne(server.api, { type: "invoice.paid", tenant, data: {} })).id);
  expect(await server.stop()).toBe(0);
  expect(server.output()).not.toMatch(/"level":"error"/);
}

/** As version 0.1.0 left it: in public, with no comment on its table of migrations, and with a key in it. */
async function installUnmarked(url: string): Promise<void> {
  expect(await runHookwell(["key", "create"], { env: envFor(url) })).toMatchObject({ code: 0 });
  await sql(url, "COMMENT ON TABLE hookwell_migration IS NULL");
}

it("lives in the schema of the role's name, beside another role's installation in public", async () => {
  const url = await emptyDatabaseForTest();
  await migrate(url);
  const role = await roleForTest(url);
  await sql(url, `CREATE SCHEMA AUTHORIZATION ${role.name}; COMMENT ON TABLE hookwell_migration IS NULL`);
  await expectToWork(envFor(role.url));
  expect(await installedIn(url)).toEqual([role.name, "public"]);
  expect(await sql(url, "SELECT FROM public.endpoint UNION ALL SELECT FROM public.event")).toEqual([]);
});

it("lives in the schema that the URL names, and restores its own tables into any other", async ({ skip }) => {
  const url = await emptyDatabaseForTest();
  await sql(
    url,
    "CREATE SCHEMA hooks; CREATE TABLE hooks.invoice (id serial); INSERT INTO hooks.invoice DEFAULT VALUES",
  );
  const source = envFor(url, "options=-c search_path=hooks");
  await expectToWork(source);
  expect(await installedIn(url)).toEqual(["hooks"]);

  await sql(url, "ALTER TABLE hooks.invoice ADD endpoint_id text REFERENCES hooks.endpoint");
  const backup = await folderForTest();
  expect(await runHookwell(["backup", backup], { env: source })).toMatchObject({ code: 0 });
  const manifestFile = join(backup, "manifest.json");
  const manifest = await readFile(manifestFile, "utf8");
  expect(manifest).not.toContain("invoice");

  // Version 0.1.0 did back such a table up.
  const swept = JSON.parse(manifest);
  swept.tables.push({ name: "invoice", columns: ["id"], rows: 1 });
  swept.sequences.push({ name: "invoice_id_seq", value: "1" });
  await writeFile(manifestFile, JSON.stringify(swept));
  await writeFile(join(backup, "invoice.copy.gz"), gzipSync("1\n"));

  const target = envFor(await poolerForTest(url, { skip }), "schema=Web hook's");
  expect(await runHookwell(["restore", backup], { env: target })).toEqual({
    code: 0,
    output: expect.stringContaining("were left out: invoice"),
  });
  await expectToWork(target);
  expect(await installedIn(url)).toEqual(["Web hook's", "hooks"]);
  expect(await sql(url, `SELECT FROM "Web hook's".event`)).toHaveLength(2);
  expect(await sql(url, "SELECT FROM hooks.event")).toHaveLength(1);
});

it("finds the tables that 0.1.0 put in public despite ?schema=, unless its secret shows them to be another's", async () => {
  const url = await emptyDatabaseForTest();
  await installUnmarked(url);
  await sql(url, "CREATE SCHEMA hooks");
  expect(await runHookwell(["key", "create"], { env: envFor(url, "schema=hooks") })).toMatchObject({ code: 0 });
  expect(await sql(url, "SELECT FROM public.api_key")).toHaveLength(2);

  const second = envFor(url, "schema=hooks", "x");
  const cure = "options=-csearch_path=hooks";
  expect(await runHookwell(["migrate"], { env: second })).toEqual({ code: 1, output: expect.stringContaining(cure) });
  expect(await installedIn(url)).toEqual(["public"]);
  await migrate(envFor(url, cure).DATABASE_URL as string);
  expect(await runHookwell(["migrate"], { env: second })).toMatchObject({ code: 0 });
  expect(await installedIn(url)).toEqual(["hooks", "public"]);
});

it.each(["", "schema=hooks"])(
  "keeps 0.1.0's tables for the schema that their first server asked for (%j), and gives any other its own",
  async (option) => {
    const url = await emptyDatabaseForTest();
    await installUnmarked(url);
    // A command may be run from anywhere, so its URL settles nothing.
    expect(await runHookwell(["migrate"], { env: envFor(url) })).toMatchObject({ code: 0 });
    const production = { ...envFor(url, option), HOOKWELL_RETENTION_DAYS: "365" };
    await (await serverForTest({ env: production })).stop();

    const staging = await serverForTest({ env: { ...envFor(url, "schema=staging"), HOOKWELL_RETENTION_DAYS: "1" } });
    await staging.stop();
    expect(await sql(url, "SELECT retention_days FROM public.installation")).toEqual([{ retention_days: 365 }]);

    const again = await serverForTest({ env: production });
    await again.stop();
    expect(await installedIn(url)).toEqual(["public", "staging"]);
    expect(staging.output()).not.toContain("in place of");
    expect(again.output().includes("the schema public in place of hooks")).toBe(option !== "");
  },
);

it("gives 0.1.0's tables to only one of two servers that found them together", async () => {
  const url = await emptyDatabaseForTest();
  await installUnmarked(url);
  await withConnection(envFor(url, "schema=staging").DATABASE_URL as string, async (second) => {
    await withConnection(envFor(url, "schema=hooks").DATABASE_URL as string, markTables);
    await expect(markTables(second)).rejects.toThrow("has just taken the tables in public");
  });
});

it("starts no empty installation for a role that used 0.1.0's tables without owning them", async () => {
  const url = await emptyDatabaseForTest();
  const [owner, role] = [await roleForTest(url), await roleForTest(url)];
  await sql(url, `GRANT CREATE ON SCHEMA public TO ${owner.name}, ${role.name}`);
  await installUnmarked(owner.url);
  await sql(url, `GRANT ALL ON ALL TABLES IN SCHEMA public TO ${role.name}`);
  await sql(url, `CREATE SCHEMA hooks AUTHORIZATION ${role.name}`);
  const asRole = envFor(role.url, "schema=hooks").DATABASE_URL as string;
  const cure = `GRANT ${owner.name} TO ${role.name}`;
  await expect(migrate(asRole)).rejects.toThrow(cure);
  // The owner's upgrade revokes those grants.
  await migrate(owner.url);
  await expect(migrate(asRole)).rejects.toThrow(new RegExp(`${cure}.*options=-csearch_path=hooks`));
  await sql(url, cure);
  expect(await migrate(asRole)).toEqual([]);
  expect(await installedIn(url)).toEqual(["public"]);
});

it("stays with its tables when a schema is later created ahead of them on the search path", async () => {
  const url = await emptyDatabaseForTest();
  await migrate(url);
  await sql(url, "CREATE SCHEMA AUTHORIZATION current_user");
  expect(await migrate(url)).toEqual([]);
  expect(await installedIn(url)).toEqual(["public"]);
});

it("says what to run when the role may not create its schema or its tables", async () => {
  const { url } = await roleForTest(await emptyDatabaseForTest());
  await expect(migrate(url)).rejects.toThrow('GRANT USAGE, CREATE ON SCHEMA "public"');
  await expect(migrate(envFor(url, "schema=hooks").DATABASE_URL as string)).rejects.toThrow('CREATE SCHEMA "hooks"');
});

async function runtimeIn(url: string, schema: string) {
  const databaseUrl = envFor(url, `schema=${schema}`).DATABASE_URL as string;
  await migrate(databaseUrl);
  return (await instanceForTest({ settings: { databaseUrl } })).runtime;
}

it("applies retention while another installation is applying its own", async () => {
  const url = await emptyDatabaseForTest();
  const [busy, other] = [await runtimeIn(url, "public"), await runtimeIn(url, "hooks")];
  await other.db.idempotencyKey.create({
    data: { environment: "live", tenant: "", key: "old", requestDigest: "", result: "", createdAt: new Date(0) },
  });
  const { held } = await withConnection(url, async (client) => {
    await client.query("BEGIN; LOCK idempotency_key");
    const held = applyRetention(busy);
    const waiting = "SELECT FROM pg_locks WHERE relation = 'idempotency_key'::regclass AND NOT granted";
    await eventually(async () => expect((await client.query(waiting)).rowCount).toBeGreaterThan(0));
    await applyRetention(other);
    return { held };
  });
  await held;
  expect(await other.db.idempotencyKey.count()).toBe(0);
});

it("wakes only the workers of its own installation", async () => {
  const url = await emptyDatabaseForTest();
  async function open(schema: string) {
    const worker = { wake: (await runtimeIn(url, schema)).wake, woken: 0 };
    worker.wake.listen(() => worker.woken++);
    return worker;
  }
  const [sender, peer, stranger] = [await open("public"), await open("public"), await open("hooks")];
  const listening = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'";
  await eventually(async () => expect(await sql(url, listening)).toHaveLength(3));
  await eventually(() => {
    sender.wake.send();
    expect(peer.woken).toBeGreaterThan(2);
  });
  expect(stranger.woken).toBe(0);
});

it("vacuums its own queue through a pooler", async ({ skip }) => {
  const url = await emptyDatabaseForTest();
  const { pool } = await runtimeIn(await poolerForTest(url, { skip }), "hooks");
  await sql(
    url,
    "INSERT INTO hooks.wakeup (endpoint_id) SELECT '' FROM generate_series(1, 21000); DELETE FROM hooks.wakeup",
  );
  await eventually(async () => {
    await vacuumQueue({ pool });
    const vacuumed = "SELECT relid::regclass FROM pg_stat_user_tables WHERE vacuum_count + autovacuum_count > 0";
    expect(await sql(url, vacuumed)).toContainEqual({ relid: "hooks.wakeup" });
  });
});
