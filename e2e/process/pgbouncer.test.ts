import { expect, it, onTestFinished } from "vitest";
import { envFor, sql } from "../support/database-admin";
import { poolerForTest } from "../support/database-pooler";
import { emptyDatabaseForTest } from "../support/for-test";
import { runHookwell, spawnHookwell } from "../support/process";
import { subscribe } from "../support/sending";
import { expectDelivered, publish, serverForTest } from "./helpers";

it("migrates, accepts and delivers through PgBouncer in transaction mode", async ({ skip }) => {
  const pooled = await poolerForTest(await emptyDatabaseForTest(), { skip });
  const env = { DATABASE_URL: pooled, HOOKWELL_SECRET: "s".repeat(32) };
  const server = await serverForTest({ env: { ...env, HOOKWELL_DISPATCH: "off" } });
  const worker = spawnHookwell(["worker"], { env: server.env });
  onTestFinished(async () => void (await worker.stop()));

  const receiver = await subscribe(server.api);
  const ids = await Promise.all(Array.from({ length: 40 }, (_, n) => publish(server, n)));
  for (const id of ids) await expectDelivered(server, id);
  expect(receiver.requests.map(({ headers }) => headers["webhook-id"]).sort()).toEqual(ids.sort());

  expect([await worker.stop(), await server.stop()]).toEqual([0, 0]);
  expect(server.output() + worker.output()).not.toMatch(/"level":"error"/);
});

it("takes its schema from PGOPTIONS, and does not send that to PgBouncer", async ({ skip }) => {
  const url = await emptyDatabaseForTest();
  const env = { ...envFor(await poolerForTest(url, { skip })), PGOPTIONS: "-c search_path=hooks" };
  expect(await runHookwell(["key", "create"], { env })).toMatchObject({ code: 0 });
  expect(await sql(url, "SELECT FROM hooks.api_key")).toHaveLength(1);
});
