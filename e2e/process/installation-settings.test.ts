import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { migrationsOf } from "@/lib/db/applied-migrations";
import { openDatabase } from "@/lib/db/client";
import { withConnection } from "@/lib/db/connection";
import { applyMigrations, readMigrations } from "@/lib/db/migrate";
import { secretFits } from "@/lib/db/secret-fit";
import { createCipher } from "@/lib/platform/cipher";
import { createLog } from "@/lib/platform/log";
import { addEndpoint, NO_RETRIES } from "../support/calls";
import { certify } from "../support/certificates";
import { emptyDatabaseForTest, folderForTest, forThisTest } from "../support/for-test";
import { type Command, type Env, runHookwell, type Server, spawnHookwell } from "../support/process";
import { startReceiver } from "../support/receiver";
import { DAY_MS, seedHistory } from "../support/seeded-history";
import { deliveries, gate, instanceForTest, publishNumbered, statuses, subscribe } from "../support/sending";
import { publish, serverForTest } from "./helpers";

const SECRET = "s".repeat(32);

async function newDatabase() {
  return { DATABASE_URL: await emptyDatabaseForTest(), HOOKWELL_SECRET: SECRET };
}

/** As the first release left it. */
async function firstReleaseDatabase() {
  const env = await newDatabase();
  await withConnection(env.DATABASE_URL, async (client) => {
    await applyMigrations(client, (await readMigrations()).slice(0, 1));
    await secretFits(client, createCipher(SECRET).keyId);
  });
  return env;
}

function quietServer(env: Env): Promise<Server> {
  return serverForTest({ env: { HOOKWELL_DISPATCH: "off", ...env } });
}

async function workerForTest(env: Env): Promise<Command> {
  const worker = spawnHookwell(["worker"], { env });
  onTestFinished(async () => void (await worker.stop()));
  await worker.printed(/The worker is ready/);
  return worker;
}

/** Publishes an event, and says "succeeded" or why its one delivery's attempt failed. */
async function outcome(server: Server): Promise<string> {
  const query = `eventId=${await publish(server)}`;
  const delivery = async () => (await deliveries(server.api, query))[0];
  await expect.poll(async () => (await delivery()).attemptCount).toBeGreaterThan(0);
  const { cause, status } = await delivery();
  return cause ?? status;
}

describe("retention", () => {
  /** Adds events of these ages in days, starts something that does upkeep, and says what its first pass left of each. */
  async function afterUpkeep(server: Server, ages: number[], start: () => Promise<Command>): Promise<string[]> {
    const { db, pool } = openDatabase(server.env.DATABASE_URL, createLog("silent"));
    try {
      const { id: endpointId } = await subscribe(server.api);
      const rows = await seedHistory(
        db,
        ages.map((days) => ({ at: Date.now() - days * DAY_MS, endpointId })),
      );
      // Every pass deletes an expired idempotency key, whatever the retention.
      const key = { environment: "live", tenant: "", key: "old", requestDigest: "", result: "" };
      await db.idempotencyKey.create({ data: { ...key, createdAt: new Date(0) } });
      const upkeep = await start();
      await expect.poll(() => db.idempotencyKey.count()).toBe(0);
      await upkeep.stop();
      const replies = await Promise.all(rows.map(({ eventId }) => server.api("GET", `/v1/events/${eventId}`)));
      return replies.map(({ status, body }) => (status === 404 ? "gone" : body.payloadAvailable ? "whole" : "erased"));
    } finally {
      await pool.end();
    }
  }

  it("is shortened by no worker or command, and by no server that is told nothing", async () => {
    const env = await newDatabase();
    const server = await quietServer({ ...env, HOOKWELL_RETENTION_DAYS: "365" });
    const short = { ...env, HOOKWELL_RETENTION_DAYS: "1", HOOKWELL_PAYLOAD_RETENTION_DAYS: "1" };
    expect(await runHookwell(["migrate"], { env: short })).toMatchObject({ code: 0 });
    expect(await afterUpkeep(server, [400, 70], () => workerForTest(short))).toEqual(["gone", "whole"]);
    expect(await afterUpkeep(server, [390, 60], () => serverForTest({ env }))).toEqual(["gone", "whole"]);
  });

  it("is 30 days in a new database, until a server is told less and logs that", async () => {
    const env = await newDatabase();
    const server = await quietServer(env);
    expect(await afterUpkeep(server, [31, 29], () => workerForTest(env))).toEqual(["gone", "whole"]);
    const shorter = await quietServer({ ...env, HOOKWELL_PAYLOAD_RETENTION_DAYS: "7" });
    expect(shorter.output()).toMatch(/"warn".*HOOKWELL_PAYLOAD_RETENTION_DAYS shortens .* from 30 days to 7 days/);
    const longer = () => serverForTest({ env: { ...env, HOOKWELL_RETENTION_DAYS: "90" } });
    expect(await afterUpkeep(server, [20, 6], longer)).toEqual(["erased", "whole"]);
  });

  it.each(["upgraded", "restored"])("removes nothing from a database just %s, until it is set", async (way) => {
    let env = await firstReleaseDatabase();
    if (way === "restored") {
      const folder = await folderForTest();
      expect(await runHookwell(["backup", folder], { env })).toMatchObject({ code: 0 });
      env = await newDatabase();
      expect(await runHookwell(["restore", folder], { env })).toMatchObject({ code: 0 });
    }
    const server = await quietServer(env);
    expect(await afterUpkeep(server, [4000, 60], () => workerForTest(env))).toEqual(["whole", "whole"]);
    expect(server.output()).toMatch(/Nothing expires.*HOOKWELL_RETENTION_DAYS/);
    const told = () => serverForTest({ env: { ...env, HOOKWELL_RETENTION_DAYS: "90" } });
    expect(await afterUpkeep(server, [91, 59], told)).toEqual(["gone", "whole"]);
  });
});

describe("a worker", () => {
  it("allows the networks that the server does, also when that restarts with others", async () => {
    const env = await newDatabase();
    const open = await quietServer(env);
    const receiver = await subscribe(open.api, undefined, NO_RETRIES);
    await workerForTest(env);
    expect(await outcome(open)).toBe("succeeded");
    await open.stop();

    const closed = await quietServer({ ...env, HOOKWELL_ALLOW_NETWORKS: "" });
    expect(await outcome(closed)).toBe("destination_blocked");
    expect(receiver.requests).toHaveLength(1);
    expect(closed.output()).toMatch(/"warn".*HOOKWELL_ALLOW_NETWORKS/);
    await closed.stop();
    expect(await outcome(await quietServer(env))).toBe("succeeded");
  });

  it("trusts the authorities that the server does, and no others", async () => {
    const authority = await certify("Private Root", { authority: true });
    const NODE_EXTRA_CA_CERTS = join(await folderForTest(), "ca.pem");
    await writeFile(NODE_EXTRA_CA_CERTS, `${authority.key}\n${authority.cert}`);
    const { url } = await forThisTest(startReceiver(undefined, await certify("127.0.0.1", { issuer: authority })));
    const env = { ...(await newDatabase()), HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8" };
    const trusting = await quietServer({ ...env, NODE_EXTRA_CA_CERTS });
    await addEndpoint(trusting.api, { url, ...NO_RETRIES });
    const worker = await workerForTest(env);
    expect(await outcome(trusting)).toBe("succeeded");
    const stored = await withConnection(env.DATABASE_URL, (client) => client.query("SELECT * FROM installation"));
    expect(JSON.stringify(stored.rows)).not.toContain("PRIVATE KEY");
    await Promise.all([worker.stop(), trusting.stop()]);

    const wary = await quietServer(env);
    await workerForTest({ ...env, NODE_EXTRA_CA_CERTS });
    expect(await outcome(wary)).toBe("tls_certificate");
    // The certificate is the one that worked, so the receiver is not to blame.
    expect(await statuses(wary.api, "status=failed")).toEqual([]);
  });

  it("links its alerts to the server's public URL", async () => {
    const env = { ...(await newDatabase()), HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8" };
    const server = await quietServer({ ...env, HOOKWELL_PUBLIC_URL: "https://hooks.example.com" });
    const alerts = await subscribe(server.api, undefined, { tenant: "_system" });
    const { id } = await subscribe(server.api, () => 500, { ...NO_RETRIES, autoDisableAfter: 1 });
    const first = await workerForTest(env);
    await outcome(server);
    // A start does all upkeep at once.
    await first.stop();
    await workerForTest(env);
    await expect.poll(() => alerts.requests.length).toBeGreaterThan(0);
    expect(JSON.parse(String(alerts.requests[0].body)).data.url).toBe(`https://hooks.example.com/endpoints/${id}`);
  });

  it("sends nothing on an upgraded database until a server has started", async () => {
    const env = await newDatabase();
    const before = await quietServer(env);
    const receiver = await subscribe(before.api, undefined, NO_RETRIES);
    await publish(before);
    await before.stop();
    await withConnection(env.DATABASE_URL, (client) =>
      client.query("TRUNCATE installation; INSERT INTO installation DEFAULT VALUES"),
    );
    const worker = await workerForTest(env);
    await expect.poll(worker.output).toContain("Waiting for a server");

    const { api } = await quietServer(env);
    await expect.poll(() => deliveries(api)).toMatchObject([{ status: "succeeded" }]);
    expect(receiver.requests).toHaveLength(1);
  });
});

it("ends a call of the worker route when a server starts with other networks, and the next call follows it", async () => {
  const first = await instanceForTest();
  const reply = gate();
  const receiver = await subscribe(first.api, reply.handler, { ...NO_RETRIES, maxConcurrency: 1, timeoutSeconds: 30 });
  await publishNumbered(first.api, 2);
  const call = first.dispatch();
  await expect.poll(() => receiver.requests.length).toBe(1);
  await instanceForTest({ settings: { ...first.runtime.settings, allowNetworks: [] } });
  reply.open(200);
  expect(await call).toEqual({ attempted: 1, succeeded: 1, failed: 0 });
  await first.dispatch();
  expect(await deliveries(first.api)).toMatchObject([{ status: "succeeded" }, { attemptCount: 1 }]);
  expect(receiver.requests).toHaveLength(1);
});

it("does not upgrade a database that its secret does not fit", async () => {
  const env = { ...(await firstReleaseDatabase()), HOOKWELL_SECRET: "x".repeat(32) };
  expect(await runHookwell(["migrate"], { env })).toEqual({ code: 1, output: expect.stringContaining("does not fit") });
  expect(await withConnection(env.DATABASE_URL, migrationsOf)).toHaveLength(1);
});
