import { cp, readFile, truncate } from "node:fs/promises";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect, it } from "vitest";
import { withConnection } from "@/lib/db/connection";
import { applyMigrations, readMigrations } from "@/lib/db/migrate";
import { envFor } from "../support/database-admin";
import { emptyDatabaseForTest, folderForTest } from "../support/for-test";
import { type Env, runHookwell, type Server } from "../support/process";
import { subscribe } from "../support/sending";
import { expectDelivered, publish, serverForTest } from "./helpers";

const AWKWARD_DATA = { text: "tab\t line\n \\. \\N \u0000 日本語" };

async function everythingVisible(server: Server): Promise<string[]> {
  const lists = ["webhooks", "events", "webhook-deliveries", "api-keys", "audit-log", "event-types"];
  return Promise.all(lists.map(async (list) => (await server.api("GET", `/v1/${list}`)).text));
}

it("moves an embedded database to another folder, or to an external PostgreSQL, intact", async () => {
  const folder = await folderForTest();
  const backup = join(folder, "backup");
  const sender = await serverForTest({ env: { HOOKWELL_DATA_DIR: join(folder, "data") } });
  const receiver = await subscribe(sender.api);
  await expectDelivered(sender, await publish(sender));
  await sender.stop();

  const source = await serverForTest({ env: { ...sender.env, HOOKWELL_DISPATCH: "off" } });
  const waiting = await publish(source, AWKWARD_DATA);
  const key = (await source.api("POST", "/v1/api-keys", { name: "Billing" })).body.key;
  const before = await everythingVisible(source);
  expect(await source.run(["backup", backup])).toMatchObject({ code: 0 });
  expect(await source.run(["backup", backup])).toEqual({ code: 1, output: expect.stringContaining("is not empty") });
  expect(await source.run(["restore", backup])).toEqual({
    code: 1,
    output: expect.stringContaining("never overwrites"),
  });
  await source.stop();

  const databaseUrl = await emptyDatabaseForTest();
  const { secret } = JSON.parse(await readFile(join(backup, "manifest.json"), "utf8"));
  const external = { DATABASE_URL: databaseUrl, HOOKWELL_SECRET: secret };

  // Each of these refusals must leave the database empty, or the restore after them would be refused too.
  const damaged = join(folder, "damaged");
  await cp(backup, damaged, { recursive: true });
  await truncate(join(damaged, "event.copy.gz"), 40);
  const refusals: [string, Env, string][] = [
    [damaged, external, "event.copy.gz could not be loaded"],
    [folder, external, "is not a finished backup"],
    [backup, { ...external, HOOKWELL_SECRET: "x".repeat(32) }, "HOOKWELL_SECRET does not fit this backup"],
  ];
  for (const [from, env, message] of refusals) {
    expect(await runHookwell(["restore", from], { env })).toEqual({
      code: 1,
      output: expect.stringContaining(message),
    });
  }

  for (const env of [{ HOOKWELL_DATA_DIR: join(folder, "copy") }, external]) {
    expect(await runHookwell(["restore", backup], { env })).toMatchObject({ code: 0 });
    const idle = await serverForTest({ env: { ...env, HOOKWELL_DISPATCH: "off" } });
    expect(await everythingVisible(idle)).toEqual(before);
    expect((await idle.api("GET", "/v1/events", undefined, { key })).status).toBe(200);
    const later = await publish(idle, "later");
    const [endpoint] = (await idle.api("GET", "/v1/webhooks")).body.data;
    await idle.api("PATCH", `/v1/webhooks/${endpoint.id}`, { ordered: true });
    await idle.stop();

    // Order rests on a sequence, which must have gone on from where it stood.
    receiver.requests.length = 0;
    const restored = await serverForTest({ env });
    await expectDelivered(restored, later);
    const verified = receiver.requests.map(({ body, headers }) => new Webhook(receiver.secret).verify(body, headers));
    expect(verified).toMatchObject([{ id: waiting, data: AWKWARD_DATA }, { id: later }]);
    await restored.stop();
  }
}, 180_000);

it("does not back up a data folder that holds no database", async () => {
  const folder = await folderForTest();
  const result = await runHookwell(["backup", join(folder, "backup")], { env: { HOOKWELL_DATA_DIR: folder } });
  expect(result).toEqual({ code: 1, output: expect.stringContaining("There is no database in") });
});

it("says that it never overwrites a database, also for a backup from an older version", async () => {
  const [url, backup] = [await emptyDatabaseForTest(), await folderForTest()];
  const env = envFor(url);
  await withConnection(url, async (client) => applyMigrations(client, (await readMigrations()).slice(0, 1)));
  expect(await runHookwell(["backup", backup], { env })).toMatchObject({ code: 0 });
  expect(await runHookwell(["migrate"], { env })).toMatchObject({ code: 0 });
  expect(await runHookwell(["restore", backup], { env })).toEqual({
    code: 1,
    output: expect.stringContaining("never overwrites"),
  });
});
