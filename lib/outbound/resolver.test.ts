import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createResolver } from "./resolver";

const NO_SUCH_NAME = 3;
const LOOPBACK_RECORD = Buffer.from("c00c000100010000003c00047f000009", "hex");

/** A resolver whose one name server is on loopback: it knows `known.test`, and never answers for `slow…` names. */
async function setUp() {
  const asked: string[] = [];
  const server = createSocket("udp4").on("message", (query, { port, address }) => {
    const nameEnd = query.indexOf(0, 12);
    const name = query.toString("latin1", 13, nameEnd).replace(/\W/g, ".").toLowerCase();
    const ipv4 = query.readUInt16BE(nameEnd + 1) === 1;
    if (ipv4) asked.push(name);
    if (name.startsWith("slow")) return;
    const known = name === "known.test";
    const answers = known && ipv4 ? [LOOPBACK_RECORD] : [];
    const header = Buffer.from([0x81, known ? 0x80 : 0x80 | NO_SUCH_NAME, 0, 1, 0, answers.length, 0, 0, 0, 0]);
    server.send(
      Buffer.concat([query.subarray(0, 2), header, query.subarray(12, nameEnd + 5), ...answers]),
      port,
      address,
    );
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  const folder = await mkdtemp(join(tmpdir(), "hookwell-hosts-"));
  const hostsFile = join(folder, "hosts");
  await writeFile(hostsFile, "# 127.0.0.4 commented\r\n127.0.0.5\tFiled alias # note\r\n::1 filed\n");
  onTestFinished(async () => {
    server.close();
    await rm(folder, { recursive: true });
  });
  const askSystem = vi.fn(async () => ["127.0.0.7"]);
  const resolve = createResolver({ hostsFile, askSystem, nameServers: [`127.0.0.1:${server.address().port}`] });
  return { resolve, asked, askSystem };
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
