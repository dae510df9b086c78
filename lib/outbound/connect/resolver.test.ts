import { createSocket } from "node:dgram";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderForTest } from "@/e2e/support/for-test";
import { createResolver } from "./resolver";

const SERVER_FAILURE = 2;
const NO_SUCH_NAME = 3;
const RECORD_OF_127_0_0 = Buffer.from("c00c000100010000003c00047f0000", "hex");

/** For each name the last byte of its address, or a failure. */
type Zone = Record<string, number | "fails" | "silent">;

/** A name server on loopback, which denies the names that `zone` lacks and never answers for `slow…` ones. */
async function startNameServer(zone: Zone, asked: string[]): Promise<string> {
  const server = createSocket("udp4").on("message", (query, { port, address }) => {
    const nameEnd = query.indexOf(0, 12);
    const name = query.toString("latin1", 13, nameEnd).replace(/\W/g, ".").toLowerCase();
    const ipv4 = query.readUInt16BE(nameEnd + 1) === 1;
    if (ipv4) asked.push(name);
    const entry = zone[name];
    if (name.startsWith("slow") || entry === "silent") return;
    const answers = typeof entry === "number" && ipv4 ? [Buffer.from([...RECORD_OF_127_0_0, entry])] : [];
    const code = entry === "fails" ? SERVER_FAILURE : entry ? 0 : NO_SUCH_NAME;
    const header = Buffer.from([0x81, 0x80 | code, 0, 1, 0, answers.length, 0, 0, 0, 0]);
    server.send(
      Buffer.concat([query.subarray(0, 2), header, query.subarray(12, nameEnd + 5), ...answers]),
      port,
      address,
    );
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

/** A resolver with a name server for each zone, and with files and a system of the test's own. */
async function setUp({ zones = [{ "known.test": 9 }] as Zone[], config = "", env = {} } = {}) {
  const asked: string[] = [];
  const nameServers = await Promise.all(zones.map((zone) => startNameServer(zone, asked)));
  const folder = await folderForTest();
  const [hostsFile, configFile] = [join(folder, "hosts"), join(folder, "resolv.conf")];
  await writeFile(hostsFile, "# 127.0.0.4 commented\r\n127.0.0.5\tFiled alias # note\r\n::1 filed\n");
  await writeFile(configFile, config);
  const askSystem = vi.fn(async (_name: string) => ["127.0.0.7"]);
  const resolve = createResolver({ hostsFile, configFile, env, askSystem, nameServers });
  return { resolve, asked, askSystem, configFile };
}

test("localhost and the hosts file need no name server", async () => {
  const { resolve, asked } = await setUp();
  expect(await resolve("app.localhost")).toEqual(["127.0.0.1", "::1"]);
  expect(await resolve("filed")).toEqual(["127.0.0.5", "::1"]);
  expect(await resolve("alias.")).toEqual(["127.0.0.5"]);
  expect(asked).toEqual([]);
});

test("lookups of one name share one query", async () => {
  const { resolve, asked, askSystem } = await setUp();
  expect(await Promise.all([resolve("known.test"), resolve("known.test")])).toEqual([["127.0.0.9"], ["127.0.0.9"]]);
  expect(asked).toEqual(["known.test"]);
  expect(askSystem).not.toHaveBeenCalled();
});

test("a name that the name servers deny is left to the system, whose failure is not remembered", async () => {
  const { resolve, askSystem } = await setUp();
  askSystem.mockRejectedValueOnce(Object.assign(new Error("unknown"), { code: "ENOTFOUND" }));
  await expect(resolve("commented")).rejects.toMatchObject({ code: "ENOTFOUND" });
  expect(await resolve("commented")).toEqual(["127.0.0.7"]);
});

const KUBERNETES = "search shop.svc.test svc.test\noptions timeout:1 ndots:5\n";

test.each([
  [KUBERNETES, {}, "api", ["api.shop.svc.test", "api.svc.test", "api"]],
  [KUBERNETES, {}, "api.billing", ["api.billing.shop.svc.test", "api.billing.svc.test", "api.billing"]],
  [KUBERNETES, {}, "api.billing.", ["api.billing"]],
  [KUBERNETES, { LOCALDOMAIN: "a.test", RES_OPTIONS: "ndots:1" }, "api.billing", ["api.billing", "api.billing.a.test"]],
  ["search a.test\n", {}, "api.billing", ["api.billing", "api.billing.a.test"]],
  ["search a.test\r\ndomain b.test.\r\n# search c.test\n; options ndots:0", {}, "api", ["api.b.test", "api"]],
  ["search . a.test\n", {}, "api", ["api", "api.a.test"]],
])("with %j and %j, %s is tried as %j", async (config, env, name, tried) => {
  const { resolve, asked } = await setUp({ config, env });
  await resolve(name);
  expect(asked).toEqual(tried);
});

test("a search domain's answer wins over the bare name's, also past a domain that fails", async () => {
  const zones: Zone[] = [{ "api.shop": 1, "api.shop.shop.svc.test": "fails", "api.shop.svc.test": 2 }];
  const { resolve, askSystem } = await setUp({ zones, config: KUBERNETES });
  expect(await resolve("api.shop")).toEqual(["127.0.0.2"]);
  expect(askSystem).not.toHaveBeenCalled();
});

test("a search domain that gets no answer gives way to the bare name, within an attempt's default time", async () => {
  const zones: Zone[] = [{ "api.shop": 1, "api.shop.shop.svc.test": "silent", "api.shop.svc.test": 2 }];
  const { resolve, askSystem } = await setUp({ zones, config: KUBERNETES });
  expect(await resolve("api.shop")).toEqual(["127.0.0.1"]);
  expect(askSystem).not.toHaveBeenCalled();
}, 10_000);

test("a search domain's late answer still counts when the bare name has none", async () => {
  const zone: Zone = { "api.svc.test": "silent" };
  const { resolve, asked } = await setUp({ zones: [zone], config: "search svc.test" });
  const answer = resolve("api");
  await vi.waitUntil(() => asked.includes("api"), { timeout: 10_000 });
  zone["api.svc.test"] = 2;
  expect(await answer).toEqual(["127.0.0.2"]);
});

test("a server failure leaves a local name to the system, and no other", async () => {
  const { resolve, askSystem } = await setUp({
    zones: [{ printer: "fails", "nas.local": "fails", "broken.test": "fails" }],
  });
  expect(await resolve("printer")).toEqual(["127.0.0.7"]);
  expect(await resolve("nas.local")).toEqual(["127.0.0.7"]);
  await expect(resolve("broken.test")).rejects.toMatchObject({ code: "ESERVFAIL" });
  expect(askSystem.mock.calls).toEqual([["printer"], ["nas.local"]]);
});

test("the next name server is asked when one fails", async () => {
  const { resolve } = await setUp({ zones: [{ "known.test": "fails" }, { "known.test": 9 }] });
  expect(await resolve("known.test")).toEqual(["127.0.0.9"]);
});

test("a change of the configuration applies without a restart", async () => {
  const zones = [{ "api.a.test": 1, "api.b.test": 2 }];
  const { resolve, configFile } = await setUp({ zones, config: "search a.test" });
  expect(await resolve("api")).toEqual(["127.0.0.1"]);
  await writeFile(configFile, "search b.test");
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 60_000);
  onTestFinished(() => clock.mockRestore());
  await expect.poll(() => resolve("api")).toEqual(["127.0.0.2"]);
});

test("names that the system is slow with take one of its threads, and hold up no name in DNS", async () => {
  const { resolve, asked, askSystem } = await setUp({ zones: [{ "api.svc.test": 2 }], config: "search svc.test" });
  askSystem.mockImplementation((name) => (name === "api" ? Promise.resolve([]) : new Promise(() => {})));
  for (let index = 0; index < 20; index++) void resolve(`printer${index}`);
  await vi.waitUntil(() => asked.includes("printer19") && askSystem.mock.calls.length > 0, { timeout: 10_000 });
  expect(await resolve("api")).toEqual(["127.0.0.2"]);
  expect(askSystem).toHaveBeenCalledTimes(1);
});

test("a thousand names that get no answer hold up no other, and take none of the system's threads", async () => {
  const { resolve, asked, askSystem } = await setUp();
  let settled = 0;
  for (let index = 0; index < 1_000; index++) {
    resolve(`slow${index}.test`).catch(() => settled++);
    // In steps, because a burst would overflow this name server's socket and lose the query that matters.
    if (index % 50 === 49)
      await vi.waitUntil(() => asked.includes(`slow${index}.test`), { interval: 1, timeout: 10_000 });
  }
  expect(await resolve("known.test")).toEqual(["127.0.0.9"]);
  expect(settled).toBeLessThan(1_000);
  expect(askSystem).not.toHaveBeenCalled();
});
