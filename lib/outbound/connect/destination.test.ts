import { describe, expect, test } from "vitest";
import { forThisTest } from "@/e2e/support/for-test";
import { startReceiver } from "@/e2e/support/receiver";
import { testSender } from "@/e2e/support/sender";
import { createSender } from "@/lib/outbound/sender";
import type { Destination } from "./destination";

const PUBLIC = "93.184.216.34";

/** Only the check: nothing here is connected to or really looked up. */
function check(url: string, addresses: string[] = [], more: Partial<Destination> = {}, allowNetworks: string[] = []) {
  const sender = createSender({ allowNetworks, resolve: async () => addresses });
  return sender.checkDestination({ url, environment: "live", allowHttp: false, setByTenant: false, ...more });
}

describe("the check", () => {
  // biome-ignore format: a list of addresses
  test.each([
    "0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.1", "169.254.10.20", "172.16.0.1", "192.0.0.8", "192.168.1.1",
    "198.18.0.1", "203.0.113.5", "224.0.0.1", "240.0.0.1", "255.255.255.255", "[::]", "[::1]", "[::10.0.0.1]",
    "[::ffff:10.0.0.1]", "[64:ff9b::10.0.0.1]", "[2002:a00:1::]", "[2001::1]", "[fd00::1]", "[fe80::1]", "[fec0::1]",
    "[ff02::1]", "2130706433", "0x7f.1", "017700000001",
  ])("refuses %s and names the setting", async (host) => {
    expect(await check(`https://${host}/`)).toContain("HOOKWELL_ALLOW_NETWORKS");
  });

  test.each([PUBLIC, "172.32.0.1", "[2606:4700::1]", `[::ffff:${PUBLIC}]`])("accepts %s", async (host) => {
    expect(await check(`https://${host}/`)).toBeNull();
  });

  test.each(["receiver", "a_b.test", "bücher.test", "fdx.test", "10.test"])(
    "judges %s by its address",
    async (host) => {
      expect(await check(`https://${host}/`, [PUBLIC])).toBeNull();
      expect(await check(`https://${host}/`, [])).toBeNull();
      expect(await check(`https://${host}/`, ["10.0.0.1", "fe80::1%eth0"])).not.toBeNull();
    },
  );

  test("allows plain HTTP in test, with allowHttp, or to an allowed network", async () => {
    expect(await check("http://a.test", [PUBLIC])).toContain("allowHttp");
    expect(await check("http://a.test", [PUBLIC], { environment: "test" })).toBeNull();
    expect(await check("http://a.test", [PUBLIC], { allowHttp: true })).toBeNull();
    expect(await check("http://a.test", ["10.0.0.1"], { allowHttp: true })).not.toBeNull();
    expect(await check("http://a.test", ["::ffff:10.0.0.1"], {}, ["fd00::/8", "10.0.0.0/8"])).toBeNull();
  });

  test("accepts plain HTTP to an unknown name only if some address could pass", async () => {
    expect(await check("http://receiver", [], {}, ["10.0.0.0/8"])).toBeNull();
    expect(await check("http://receiver", [])).toContain("allowHttp");
  });

  test("gives a tenant's URL neither allowance", async () => {
    expect(await check("https://10.0.0.1", [], { setByTenant: true }, ["10.0.0.0/8"])).toContain("tenant");
    expect(await check("http://a.test", [PUBLIC], { setByTenant: true, allowHttp: true })).toContain("tenant");
  });
});

describe("sending", () => {
  const resolve = async () => ["127.0.0.1"];

  test.each(["[::ffff:127.0.0.1]", "2130706433", "0x7f.1", "localhost"])("to %s needs the allowance", async (host) => {
    const receiver = await forThisTest(startReceiver());
    const url = `http://${host}:${receiver.port}`;
    for (const deliveryId of ["del_1", null]) {
      const outcome = await testSender({ allowNetworks: [], resolve })(url, {}, { deliveryId });
      expect(outcome).toMatchObject({ cause: "destination_blocked", timings: { connectMs: null } });
      expect(JSON.stringify(outcome)).not.toContain("127.0");
    }
    expect(receiver.sockets.size).toBe(0);
  });

  test("never lends a connection that an allowance opened to a URL without it", async () => {
    const receiver = await forThisTest(startReceiver());
    const send = testSender();
    expect((await send(receiver.url)).cause).toBeNull();
    expect((await send(receiver.url, { setByTenant: true })).cause).toBe("destination_blocked");
    expect(receiver.requests).toHaveLength(1);
  });

  test("skips those of a name's addresses that are not allowed", async () => {
    const receiver = await forThisTest(startReceiver());
    await forThisTest(startReceiver(undefined, undefined, { host: "127.0.0.2", port: receiver.port }));
    const send = testSender({ allowNetworks: ["127.0.0.2/32"], resolve: async () => ["127.0.0.1", "127.0.0.2"] });
    expect((await send(`http://two.test:${receiver.port}`)).facts.address).toBe("127.0.0.2");
    expect(receiver.requests).toEqual([]);
  });

  test.each([
    ["a_b.test", "a_b.test"],
    ["bücher.test", "xn--bcher-kva.test"],
  ])("to %s looks up %s, once", async (host, ascii) => {
    const receiver = await forThisTest(startReceiver());
    const asked: string[] = [];
    const send = testSender({ resolve: async (name) => (asked.push(name) === 1 ? ["127.0.0.1"] : []) });
    expect((await send(`http://${host}:${receiver.port}`)).statusCode).toBe(200);
    expect([asked, receiver.requests[0]?.headers.host]).toEqual([[ascii], `${ascii}:${receiver.port}`]);
  });
});
