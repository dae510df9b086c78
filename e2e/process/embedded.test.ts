import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { verifyPassword } from "better-auth/crypto";
import { expect, it } from "vitest";
import { withConnection } from "@/lib/db/connection";
import { embeddedUrl } from "@/lib/db/embedded/folder";
import { folderForTest } from "../support/for-test";
import { subscribe } from "../support/sending";
import { expectDelivered, isRunning, publish, serverForTest } from "./helpers";

/** Inside a folder that only its owner can enter, with a name that a shell or a socket's path would trip over. */
async function dataFolder(): Promise<{ HOOKWELL_DATA_DIR: string }> {
  return { HOOKWELL_DATA_DIR: join(await folderForTest(), `it's données ${"x".repeat(100)}`) };
}

function postmasterOf({ HOOKWELL_DATA_DIR }: { HOOKWELL_DATA_DIR: string }) {
  const [pid, , , port] = readFileSync(join(HOOKWELL_DATA_DIR, "postgres/postmaster.pid"), "utf8").split("\n");
  const supervisor = Number(execFileSync("ps", ["-o", "ppid=", "-p", String(pid)]));
  const query = (sql: string) =>
    withConnection(embeddedUrl(HOOKWELL_DATA_DIR, Number(port)), async (client) => (await client.query(sql)).rows);
  return { pid: Number(pid), supervisor, query };
}

it("keeps its data, private and durable, and stops with the server", async () => {
  const env = await dataFolder();
  const first = await serverForTest({ env });
  expect(first.output()).toContain(`Data is in ${env.HOOKWELL_DATA_DIR}`);
  const receiver = await subscribe(first.api);
  const { pid, supervisor, query } = postmasterOf(env);
  expect(await query("SELECT setting FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit')")).toEqual([
    { setting: "on" },
    { setting: "on" },
  ]);
  expect(statSync(join(env.HOOKWELL_DATA_DIR, "secret")).mode & 0o777).toBe(0o600);
  expect(await first.stop()).toBe(0);
  expect([pid, supervisor].filter(isRunning)).toEqual([]);

  const second = await serverForTest({ env });
  await expectDelivered(second, await publish(second));
  expect(receiver.requests).toHaveLength(1);
});

it("refuses a second server on its folder, but lets commands in, and runs beside another folder's", async () => {
  const env = await dataFolder();
  const [server, neighbour] = [await serverForTest({ env }), await serverForTest({ env: await dataFolder() })];
  expect(await server.run([])).toEqual({
    code: 1,
    output: expect.stringContaining(`Another Hookwell is already running on ${env.HOOKWELL_DATA_DIR}`),
  });

  const key = (await server.run(["key", "create", "--scopes", "events:read,endpoints:read"])).output.trim();
  expect((await server.api("GET", "/v1/webhooks", undefined, { key })).status).toBe(200);
  expect((await server.api("GET", "/v1/webhook-deliveries", undefined, { key })).status).toBe(403);
  expect((await neighbour.api("GET", "/v1/webhooks", undefined, { key })).status).toBe(401);

  const account = ["--email", "ops@example.com", "--password-stdin"];
  const add = (stdin: string) => server.run(["user", "add", "--role", "operator", ...account], { stdin });
  const hasPassword = async (password: string) => {
    const [{ hash }] = await postmasterOf(env).query("SELECT password AS hash FROM auth_account");
    return verifyPassword({ hash, password });
  };
  expect(await add("short")).toEqual({ code: 1, output: expect.stringMatching(/^password must [^\n]+\n$/) });
  expect(await add("the first password\n")).toEqual({ code: 0, output: "Added ops@example.com as operator.\n" });
  expect(await hasPassword("the first password")).toBe(true);
  expect((await server.run(["user", "reset", ...account], { stdin: "the second password" })).code).toBe(0);
  expect(await hasPassword("the second password")).toBe(true);
});

it.each([
  [["postmaster"]],
  [["supervisor"]],
  [["server"]],
  [["server", "supervisor"]],
  [["server", "supervisor", "postmaster"]],
] as const)("loses nothing and leaves no orphan after kill -9 of %j", async (victims) => {
  const env = { ...(await dataFolder()), HOOKWELL_DISPATCH: "off" };
  let server = await serverForTest({ env });
  const id = await publish(server);
  const { pid: postmaster, supervisor } = postmasterOf(env);
  const pids = { server: Number(server.child.pid), supervisor, postmaster };
  // Frozen first, so that none of them reacts to another's death.
  for (const signal of ["SIGSTOP", "SIGKILL"]) for (const victim of victims) process.kill(pids[victim], signal);

  if (victims.join() === "server") await expect.poll(() => [postmaster, supervisor].filter(isRunning)).toEqual([]);
  if (victims[0] === "server") server = await serverForTest({ env });
  await expect.poll(() => isRunning(postmaster)).toBe(false);
  await expect.poll(async () => (await server.api("GET", `/v1/events/${id}`)).status).toBe(200);

  const successor = postmasterOf(env);
  expect(await server.stop()).toBe(0);
  expect([successor.pid, successor.supervisor, supervisor].filter(isRunning)).toEqual([]);
});
