import { execFileSync } from "node:child_process";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { emptyDatabaseForTest, folderForTest } from "../support/for-test";
import { runHookwell, type Server, spawnHookwell, startHookwell } from "../support/process";
import { gate, statuses, subscribe } from "../support/sending";
import { expectDelivered, isRunning, publish, serverForTest } from "./helpers";

describe("a running server", () => {
  let server: Server;
  beforeAll(async () => {
    server = await startHookwell();
  });
  afterAll(() => server.stop());

  it("delivers an event that the stock library verifies", async () => {
    const receiver = await subscribe(server.api);
    const id = await publish(server, { total: 42 });
    await expectDelivered(server, id);
    const verified = receiver.requests.map(({ body, headers }) => new Webhook(receiver.secret).verify(body, headers));
    expect(verified).toMatchObject([{ id, data: { total: 42 } }]);
  });

  it("prints a first-admin link that opens, with the security headers", async () => {
    const page = await fetch(String(server.setupUrl));
    expect(page.status).toBe(200);
    expect(await page.text()).toContain("Create account");
    expect(page.headers.get("x-frame-options")).toBe("DENY");
    expect(page.headers.get("x-powered-by")).toBeNull();
  });

  it("keeps the worker route shut while CRON_SECRET is unset", async () => {
    for (const key of [null, "", "null", server.rootKey]) {
      expect((await server.api("POST", "/api/dispatch", undefined, { key })).status).toBe(401);
    }
  });

  it("cuts off a request whose headers are dripped", async () => {
    const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
    socket.write("POST /v1/events HTTP/1.1\r\nhost: hookwell\r\nx-slow: ");
    const drips = [2, 4, 6].map((seconds) => setTimeout(() => socket.write("a"), seconds * 1000));
    onTestFinished(() => drips.forEach(clearTimeout));
    expect(await text(socket)).toMatch(/^HTTP\/1.1 408/);
  });

  it("makes another start say that the port is taken", async () => {
    const { port } = new URL(server.url);
    const second = await server.run([], { env: { PORT: port } });
    expect(second).toEqual({ code: 1, output: expect.stringContaining(`PORT ${port} is already in use`) });
  });

  it.each(["serve", "worker"])("makes `%s` refuse a secret that does not fit its database", async (command) => {
    const second = await server.run([command], { env: { HOOKWELL_SECRET: "x".repeat(32) } });
    expect(second).toEqual({ code: 1, output: expect.stringMatching(/^HOOKWELL_SECRET does not fit/) });
  });

  it("makes another start say that its database is missing, without the password", async () => {
    const url = Object.assign(new URL(String(server.env.DATABASE_URL)), { pathname: "/missing", password: "hunter2" });
    const second = await server.run([], { env: { DATABASE_URL: url.href } });
    expect(second).toEqual({ code: 1, output: expect.stringMatching(/^DATABASE_URL leads to no usable database: \S/) });
    expect(second.output).not.toContain("hunter2");
  });
});

it("starts the dashboard again when it dies, and takes it along when the server is killed", async () => {
  const server = await serverForTest();
  const dashboardPid = async () => {
    await expect.poll(async () => (await server.api("GET", "/icon.svg")).status).toBe(200);
    return Number(execFileSync("pgrep", ["-P", String(server.child.pid)]));
  };
  process.kill(await dashboardPid(), "SIGKILL");
  expect((await server.api("GET", "/api/health")).status).toBe(200);
  const successor = await dashboardPid();
  expect(isRunning(successor)).toBe(true);
  server.child.kill("SIGKILL");
  await expect.poll(() => isRunning(successor)).toBe(false);
});

it("serves the dashboard on when its socket, or a folder above that, is swept away", async () => {
  const TMPDIR = join(await folderForTest(), "tmp");
  await mkdir(TMPDIR);
  const server = await serverForTest({ env: { TMPDIR } });
  // Several at once, since one alone could get by on a connection that is still open.
  const expectServed = async () => {
    const replies = await Promise.all(Array.from({ length: 8 }, () => server.api("GET", "/icon.svg")));
    expect(replies.map(({ status }) => status)).toEqual(Array(8).fill(200));
  };
  const folders = async () => (await readdir(TMPDIR)).filter((name) => name.startsWith("hookwell-"));
  expect((await server.api("GET", "/icon.svg")).status).toBe(200);
  for (const above of [".", "..", "../.."]) {
    await rm(join(TMPDIR, String(await folders()), "dashboard.sock", above), { recursive: true });
    await expectServed();
  }
  await server.stop();
  expect(await folders()).toEqual([]);
});

it("reads .env, and names a bad setting in it", async () => {
  const cwd = await folderForTest();
  await writeFile(join(cwd, ".env"), "HOOKWELL_RETENTION_DAYS=soon\n");
  const start = await runHookwell([], { cwd, env: { HOOKWELL_DATA_DIR: cwd, PORT: "0" } });
  expect(start).toEqual({ code: 1, output: expect.stringMatching(/^HOOKWELL_RETENTION_DAYS must be [^\n]+\n$/) });
});

it.each(["SIGTERM", "SIGINT"] as const)(
  "on %s stops intake, records the attempt in flight and exits 0",
  async (signal) => {
    const reader = await serverForTest({ env: { HOOKWELL_DISPATCH: "off" } });
    const server = await serverForTest({ env: { ...reader.env, HOOKWELL_DISPATCH: "on" } });
    const reply = gate();
    const receiver = await subscribe(server.api, reply.handler, { timeoutSeconds: 30 });
    const id = await publish(server);
    await expect.poll(() => receiver.requests.length).toBe(1);

    const exited = server.stop(signal);
    await expect.poll(() => fetch(`${server.url}/api/health`).catch(() => "refused")).toBe("refused");
    server.child.kill(signal);
    reply.open(200);

    expect(await exited).toBe(0);
    expect(await statuses(reader.api, `eventId=${id}`)).toEqual(["succeeded"]);
    expect(receiver.requests).toHaveLength(1);
  },
);

it("leaves sending to the worker route when dispatch is off", async () => {
  const server = await serverForTest({ env: { HOOKWELL_DISPATCH: "off", CRON_SECRET: "tick-tock" } });
  const dispatch = (method: string, query = "", key = "tick-tock") =>
    server.api(method, `/api/dispatch${query}`, undefined, { key });
  const receiver = await subscribe(server.api, ({ body }) => (body.includes("refuse") ? 500 : 200));
  const id = await publish(server);
  await publish(server, "refuse");

  expect((await dispatch("GET", "", "tick")).status).toBe(401);
  expect((await dispatch("GET", "?maxSeconds=soon")).body.error.message).toMatch(/^maxSeconds must be/);
  expect(receiver.requests).toHaveLength(0);
  expect((await dispatch("GET")).body).toEqual({ attempted: 2, succeeded: 1, failed: 1 });
  await expectDelivered(server, id);
  expect((await dispatch("POST", "?maxSeconds=5")).body).toEqual({ attempted: 0, succeeded: 0, failed: 0 });
  expect(await server.stop()).toBe(0);
});

it("starts a server and two workers at once on an empty database, and the workers send", async () => {
  const databaseUrl = await emptyDatabaseForTest();
  const env = { DATABASE_URL: databaseUrl, HOOKWELL_SECRET: "s".repeat(32), HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8" };
  const workers = [1, 2].map(() => spawnHookwell(["worker"], { env }));
  const stopWorkers = () => Promise.all(workers.map((worker) => worker.stop()));
  onTestFinished(async () => void (await stopWorkers()));
  const server = await serverForTest({ env: { ...env, HOOKWELL_DISPATCH: "off" } });
  await Promise.all(workers.map((worker) => worker.printed(/The worker is ready/)));

  await subscribe(server.api);
  await expectDelivered(server, await publish(server));
  expect(await stopWorkers()).toEqual([0, 0]);
});

it("tells a worker without DATABASE_URL what it needs", async () => {
  expect(await runHookwell(["worker"])).toEqual({ code: 1, output: expect.stringContaining("needs DATABASE_URL") });
});
