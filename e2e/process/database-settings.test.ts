import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, type TestContext } from "vitest";
import { transaction } from "@/lib/db/client";
import { withConnection } from "@/lib/db/connection";
import { migrate } from "@/lib/db/migrate";
import { publishOne } from "../support/calls";
import { envFor, setDefaults, sql } from "../support/database-admin";
import { poolerForTest } from "../support/database-pooler";
import { emptyDatabaseForTest, folderForTest } from "../support/for-test";
import { runHookwell, spawnHookwell } from "../support/process";
import { eventually, instanceForTest, numbersReceived, subscribe } from "../support/sending";

/** Notes what each new event and endpoint waits for as it commits. */
const WATCH_COMMITS = `
  CREATE TABLE seen (setting text);
  CREATE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO public.seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;
  CREATE CONSTRAINT TRIGGER watch AFTER INSERT ON event INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION watch();
  CREATE CONSTRAINT TRIGGER watch AFTER INSERT ON endpoint INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION watch()`;

describe.each(["directly", "through a pooler"])("connected %s", (way) => {
  async function databaseWith(defaults: Record<string, string>, context: Pick<TestContext, "skip">) {
    const direct = await emptyDatabaseForTest();
    await migrate(direct);
    await sql(direct, WATCH_COMMITS);
    await setDefaults(direct, defaults);
    const url = way === "directly" ? direct : await poolerForTest(direct, context, { wipes: false });
    return { direct, url, start: () => instanceForTest({ settings: { databaseUrl: url } }) };
  }

  it.for([
    ["off", "on"],
    ["local", "local"],
    ["remote_apply", "remote_apply"],
  ] as const)("commits durably where synchronous_commit is %s", async ([given, used], { skip }) => {
    const { direct, url, start } = await databaseWith({ synchronous_commit: given }, { skip });
    const { api } = await start();
    await subscribe(api);
    await publishOne(api, { type: "invoice.paid", data: {} });
    expect(await sql(direct, "TABLE seen")).toEqual([{ setting: used }, { setting: used }]);
    // Another program that shares the pooler's sessions gets none of Hookwell's settings.
    expect(await sql(url, "SHOW synchronous_commit")).toEqual([{ synchronous_commit: given }]);
  });

  it("lets racing writes wait their turn where the default is serializable, with a short lock_timeout", async ({
    skip,
  }) => {
    const { start } = await databaseWith(
      { default_transaction_isolation: "serializable", lock_timeout: "1ms" },
      { skip },
    );
    const { api, runtime } = await start();
    const { url } = await subscribe(api);
    const creating = Array.from({ length: 8 }, () => api("POST", "/v1/webhooks", { url }));
    expect((await Promise.all(creating)).map(({ status }) => status)).toEqual(Array(8).fill(201));

    const level = "SELECT current_setting('transaction_isolation') AS level";
    expect((await runtime.pool.query(level)).rows).toEqual([{ level: "read committed" }]);
    expect((await runtime.pool.query(`${level} WHERE $1`, [true])).rows).toEqual([{ level: "read committed" }]);
    expect(await transaction(runtime.db, (tx) => tx.$queryRawUnsafe(level), "RepeatableRead")).toEqual([
      { level: "repeatable read" },
    ]);
  });

  it("reads back what it wrote, however the database writes values as text", async ({ skip }) => {
    const { start } = await databaseWith(
      {
        DateStyle: "German",
        IntervalStyle: "sql_standard",
        bytea_output: "escape",
        extra_float_digits: "-14",
        standard_conforming_strings: "off",
        array_nulls: "off",
      },
      { skip },
    );
    const { api, dispatch } = await start();
    const receiver = await subscribe(api, undefined, { rateLimitPerSecond: 123.456 });
    await publishOne(api, { type: "invoice.paid", data: { n: "\\ 日本語" } });
    await dispatch();
    expect(numbersReceived(receiver)).toEqual(["\\ 日本語"]);
    const { body } = await api("GET", `/v1/webhooks/${receiver.id}`);
    expect(body.rateLimitPerSecond).toBe(123.456);
    expect(Math.abs(Date.parse(body.createdAt) - Date.now())).toBeLessThan(600_000);
  });

  it("backs up for longer than the database's timeouts allow", async ({ skip }) => {
    const names = "name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout')";
    const known = await sql(process.env.TEST_DATABASE_URL as string, `SELECT name FROM pg_settings WHERE ${names}`);
    const { direct, url } = await databaseWith(Object.fromEntries(known.map(({ name }) => [name, "300ms"])), { skip });
    const folder = await folderForTest();
    const backup = await withConnection(direct, async (client) => {
      await client.query(known.map(({ name }) => `SET ${name} = 0;`).join(""));
      await client.query("BEGIN; LOCK event");
      const command = spawnHookwell(["backup", folder], { env: envFor(url) });
      const waited =
        "SELECT FROM pg_locks WHERE relation = 'event'::regclass AND waitstart < clock_timestamp() - interval '0.5 s'";
      await eventually(async () =>
        expect(command.child.exitCode !== null || (await client.query(waited)).rowCount).toBeTruthy(),
      );
      return command;
    });
    expect([await backup.exited, backup.output()]).toEqual([0, expect.stringContaining("Backed up")]);
  });
});

it("says in one line why a backup or a restore failed", async () => {
  const url = await emptyDatabaseForTest();
  const folder = await folderForTest();
  expect(await runHookwell(["backup", folder], { env: envFor(url) })).toEqual({
    code: 1,
    output: expect.stringMatching(/^The backup failed.* holds no Hookwell tables.*\n$/),
  });
  const manifest = { createdAt: "", migrations: ["0001_initial"], tables: [], sequences: [], secret: null };
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
  await setDefaults(url, { default_transaction_read_only: "on" });
  expect(await runHookwell(["restore", folder], { env: envFor(url) })).toEqual({
    code: 1,
    output: expect.stringMatching(/^The restore failed.* read-only transaction\n$/),
  });
});
