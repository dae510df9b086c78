import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { forThisTest } from "@/e2e/support/for-test";
import { startRawReceiver, startReceiver, stoppedReceiver } from "@/e2e/support/receiver";
import { SECRET, testSender } from "@/e2e/support/sender";

const OLD_SECRET = `whsec_${Buffer.alloc(24, 7).toString("base64")}`;
const OK = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok";

describe("a request", () => {
  test("has the documented headers, and the stock library verifies it", async () => {
    const receiver = await forThisTest(startReceiver());
    const outcome = await testSender()(receiver.url, { headers: { "X-Team": "billing" } }, { attempt: 3 });
    expect(outcome).toMatchObject({ statusCode: 200, error: null, cause: null, preview: "ok" });
    expect(outcome.facts).toEqual({ address: "127.0.0.1" });
    const { headers, body } = receiver.requests[0] ?? expect.unreachable();
    expect(new Webhook(SECRET).verify(body, headers)).toEqual({ total: "12,50 €" });
    expect(headers).toMatchObject({
      "content-type": "application/json",
      "webhook-id": "evt_1",
      "webhook-event-type": "invoice.paid",
      "webhook-delivery-id": "del_1",
      "webhook-attempt": "3",
      "user-agent": expect.stringMatching(/^Hookwell\/\d+\./),
      "x-team": "billing",
    });
    expect(headers).not.toHaveProperty("webhook-replayed");
  });

  test("is signed with an old secret until its overlap ends, and then only with the new one", async () => {
    const receiver = await forThisTest(startReceiver());
    const send = testSender();
    for (const expiresAt of [Date.now() + 600_000, Date.now() - 1]) {
      const secrets = [
        { value: SECRET, createdAt: 1, expiresAt: null },
        { value: OLD_SECRET, createdAt: 0, expiresAt },
      ];
      await send(receiver.url, { secrets }, { replayed: true });
    }
    const [during, after] = receiver.requests;
    if (!during || !after) expect.unreachable();
    for (const secret of [SECRET, OLD_SECRET]) new Webhook(secret).verify(during.body, during.headers);
    new Webhook(SECRET).verify(after.body, after.headers);
    expect(after.headers["webhook-signature"]?.split(" ")).toHaveLength(1);
    expect(after.headers["webhook-replayed"]).toBe("true");
  });

  test.each([
    ["/h?p=%2Fa#frag ", "/h?p=%2Fa"],
    ["/a/../b//c?q='x'&r=[1]", "/a/../b//c?q='x'&r=[1]"],
    ["/bücher neu?q=é", "/b%C3%BCcher%20neu?q=%C3%A9"],
    ["?only=query", "/?only=query"],
    ["", "/"],
  ])("to %j goes to %j, with the URL's credentials as Basic auth", async (given, sent) => {
    const receiver = await forThisTest(startReceiver());
    await testSender()(` http://u:p%40ss@127.0.0.1:${receiver.port}${given}`);
    expect(receiver.requests[0]).toMatchObject({ path: sent, headers: { authorization: `Basic ${btoa("u:p@ss")}` } });
  });

  test("takes a custom user agent and authorization in place of its own", async () => {
    const receiver = await forThisTest(startReceiver());
    const headers = { "User-Agent": "Acme", Authorization: "Token t" };
    await testSender()(`http://u:p@127.0.0.1:${receiver.port}`, { headers });
    expect(receiver.requests[0]?.headers).toMatchObject({ "user-agent": "Acme", authorization: "Token t" });
  });

  test("that cannot be built fails without blaming the receiver", async () => {
    const receiver = await forThisTest(startReceiver());
    const outcome = await testSender()(receiver.url, { headers: { "x-bad": "a\r\nb" } });
    expect(outcome.error).toContain("could not be built");
    await expect.poll(() => receiver.sockets.size).toBe(0);
  });
});

describe("a connection", () => {
  const resolve = async () => ["127.0.0.1"];

  test("is reused by deliveries, which then have no lookup or connect phase, but not by a ping", async () => {
    const receiver = await forThisTest(startReceiver());
    const send = testSender({ resolve });
    const url = `http://receiver:${receiver.port}`;
    const number = expect.any(Number);
    const opened = { dnsMs: number, connectMs: number, tlsMs: null, waitMs: number, readMs: number };
    expect((await send(url)).timings).toEqual(opened);
    const reused = await send(url);
    expect(reused.timings).toEqual({ ...opened, dnsMs: null, connectMs: null });
    expect(reused.facts.address).toBe("127.0.0.1");
    expect((await send(url, {}, { deliveryId: null })).timings).toEqual(opened);
    expect(receiver.requests[2]?.headers).not.toHaveProperty("webhook-delivery-id");
  });

  test("is opened for each request in flight, and no more", async () => {
    const receiver = await forThisTest(startReceiver());
    const send = testSender();
    for (let round = 0; round < 3; round++) {
      const outcomes = await Promise.all(Array.from({ length: 50 }, () => send(receiver.url)));
      expect(outcomes.map(({ statusCode }) => statusCode)).toEqual(Array(50).fill(200));
    }
    expect(receiver.sockets.size).toBe(50);
  });

  test.each(["end", "resetAndDestroy"] as const)(
    "that is closed as it is reused (%s) costs no attempt",
    async (how) => {
      const receiver = await forThisTest(
        startRawReceiver((socket) => socket.once("data", () => socket.once("data", () => socket[how]()).write(OK))),
      );
      const send = testSender();
      for (let round = 0; round < 4; round++) expect((await send(receiver.url)).statusCode).toBe(200);
    },
  );

  test("that is closed long after its request went out is not tried again", async () => {
    const receiver = await forThisTest(
      startReceiver(({ path }, response) =>
        path === "/ok" ? 200 : void setTimeout(() => response.socket?.destroy(), 1_200),
      ),
    );
    const send = testSender();
    await send(`${receiver.url}/ok`);
    expect((await send(`${receiver.url}/crash`)).cause).toBe("connection_reset");
    expect(receiver.requests).toHaveLength(2);
  });

  test("that is closed right after each reply costs no attempt", async () => {
    const receiver = await forThisTest(startRawReceiver((socket) => socket.once("data", () => socket.end(OK))));
    const send = testSender();
    for (let round = 0; round < 30; round++) expect((await send(receiver.url)).statusCode).toBe(200);
  });

  test("is tried again only once, and only if no byte of a reply came", async () => {
    let last = "";
    const receiver = await forThisTest(
      startReceiver(({ path }, response) => (path === "/ok" ? 200 : void response.socket?.end(last))),
    );
    const send = testSender();
    for (last of ["", "HTTP/1.1 2"]) {
      await send(`${receiver.url}/ok`);
      expect((await send(`${receiver.url}/die`)).cause).toBe("connection_reset");
    }
    expect(receiver.requests.map(({ path }) => path)).toEqual(["/ok", "/die", "/die", "/ok", "/die"]);
  });

  test("falls back to a name's next address", async () => {
    const receiver = await forThisTest(startReceiver());
    await stoppedReceiver("::1", receiver.port);
    const send = testSender({ allowNetworks: ["127.0.0.0/8", "::1/128"], resolve: async () => ["::1", "127.0.0.1"] });
    const outcome = await send(`http://both.test:${receiver.port}`);
    expect(outcome).toMatchObject({ statusCode: 200, facts: { address: "127.0.0.1" } });
  });
});

test("a reply that came while the sender stood still is not a timeout", async () => {
  const receiver = await forThisTest(
    startReceiver((_, response) => {
      response.end();
      // The receiver shares the sender's thread, so this stops the sender until its deadline is long past.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3_000);
    }),
  );
  expect(await testSender()(receiver.url, { timeoutSeconds: 2 })).toMatchObject({ statusCode: 200, cause: null });
});
