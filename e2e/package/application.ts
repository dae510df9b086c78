// Runs in an empty folder where only the package is installed: see check.sh.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { Hookwell } from "hookwell";

const signal = AbortSignal.timeout(120_000);
const apiKey = `hw_live_${randomBytes(20).toString("hex")}`;

const loaded = Object.keys(createRequire(import.meta.url).cache);
assert.deepEqual(loaded, [], "importing the client loaded other packages");

const receiver = createServer().listen(0, "127.0.0.1");
await once(receiver, "listening");

const server = spawn("npx", ["--no", "hookwell"], {
  // npx does not pass signals on, so the server is stopped through its process group.
  detached: true,
  stdio: ["ignore", "pipe", "inherit"],
  env: {
    PATH: process.env.PATH,
    PORT: "0",
    HOOKWELL_DATA_DIR: "data",
    HOOKWELL_ROOT_KEY: apiKey,
    HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8",
  },
});
const closed = once(server, "close");

try {
  const setupLink = await firstAdminLink();
  await openDashboard(setupLink);
  await deliver(new Hookwell({ apiKey, baseUrl: setupLink.origin }));
  console.log(`The installed package served its dashboard and delivered an event on Node ${process.version}.`);
} finally {
  receiver.close();
  if (server.pid && server.exitCode === null) process.kill(-server.pid, "SIGTERM");
  server.stdout.pipe(process.stdout);
  await closed;
}

async function firstAdminLink(): Promise<URL> {
  for await (const line of createInterface({ input: server.stdout, signal })) {
    const [, link] = /first admin at (\S+)/.exec(line) ?? [];
    if (link) return new URL(link);
  }
  throw new Error("The server printed no first-admin link");
}

async function openDashboard(link: URL): Promise<void> {
  const page = await (await fetch(link, { signal })).text();
  assert.match(page, /Create account/);
  const assets = new Set(page.match(/\/_next\/static\/[^"\\]+/g));
  assert.notEqual(assets.size, 0);
  for (const asset of assets) {
    const reply = await fetch(new URL(asset, link), { signal });
    await reply.arrayBuffer();
    assert.equal(reply.status, 200, asset);
  }
}

async function deliver(client: Hookwell): Promise<void> {
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  await client.webhooks.create({ url, payloadFormat: "raw" });
  // @ts-expect-error If the declarations did not resolve, this would pass as `any`.
  await assert.rejects(client.webhooks.create({ url, payloadFormat: "xml" }), { code: "invalid_request" });

  const arrival = once(receiver, "request", { signal });
  const event = await client.events.publish({ type: "invoice.paid", data: { total: 42 } });
  const [request, response] = await arrival;
  assert.equal(request.headers["webhook-id"], event.id);
  assert.deepEqual(await json(request), { total: 42 });
  response.end();
}
