import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { WebSocket } from "undici";
import { expect, it, onTestFinished } from "vitest";
import { freePort } from "@/lib/platform/free-port";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { folderForTest } from "../support/for-test";
import type { Env } from "../support/process";
import { serverForTest } from "./helpers";

const GUARD = JSON.stringify(join(PACKAGE_ROOT, "e2e/support/offline.cjs"));

/** An environment in which no connection leaves this machine, and the hosts that were tried in it. */
async function offline(): Promise<{ env: Env; tried(): Promise<string> }> {
  const HOME = await folderForTest();
  const OFFLINE_LOG = join(HOME, "tried");
  await writeFile(OFFLINE_LOG, "");
  // Next's build looks for an upgrade only on a terminal or for a coding agent.
  const env = { HOME, OFFLINE_LOG, NODE_OPTIONS: `--require ${GUARD}`, AI_AGENT: "test" };
  return { env: { ...env, npm_config_registry: "https://registry.test/" }, tried: () => readFile(OFFLINE_LOG, "utf8") };
}

/** Runs Next with the project's configuration on an app of one route, since the dashboard takes minutes to build. */
async function runNext(args: string[], env: Env) {
  const cwd = await mkdtemp(join(PACKAGE_ROOT, ".next-test-"));
  await mkdir(join(cwd, "app"));
  await writeFile(join(cwd, "app/route.js"), "export const GET = () => new Response();");
  // Or Next would take the project's, which needs a database.
  await writeFile(join(cwd, "instrumentation.js"), "export function register() {}");
  await writeFile(join(cwd, "next.config.js"), 'export { default } from "../next.config.js";');
  const child = spawn(process.execPath, [join(PACKAGE_ROOT, "node_modules/.bin/next"), ...args], {
    cwd,
    env: { PATH: process.env.PATH, NODE_ENV: args[0] === "dev" ? "development" : "production", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  let output = "";
  child.stdout.on("data", (text) => {
    output += text;
  });
  const exited = once(child, "close").then(([code]) => code);
  onTestFinished(async () => {
    child.kill();
    await exited;
    await rm(cwd, { recursive: true, maxRetries: 5 });
  });
  return { exited, output: () => output };
}

it("a build calls nobody", async () => {
  const { env, tried } = await offline();
  const build = await runNext(["build"], env);
  expect(await build.exited).toBe(0);
  expect(await tried()).toBe("");
});

it("development mode calls nobody, also once a browser listens for changes", async () => {
  const { env, tried } = await offline();
  const port = await freePort();
  const next = await runNext(["dev", "--hostname", "127.0.0.1", "--port", String(port)], env);
  await expect.poll(next.output).toContain("Ready");
  expect((await fetch(`http://127.0.0.1:${port}/`)).status).toBe(200);
  const heard: string[] = [];
  const socket = new WebSocket(`ws://127.0.0.1:${port}/_next/hmr`);
  socket.onmessage = ({ data }) => heard.push(String(data));
  // Next sends this when it has finished looking for a newer version of itself.
  await expect.poll(() => heard.join()).toContain('"type":"versionInfo"');
  socket.close();
  expect(await tried()).toBe("");
});

it("a server calls nobody", async () => {
  const { env, tried } = await offline();
  const server = await serverForTest({ env });
  expect((await fetch(String(server.setupUrl))).status).toBe(200);
  expect((await fetch(`${server.url}/login`)).status).toBe(200);
  await server.stop();
  expect(await tried()).toBe("");
});
