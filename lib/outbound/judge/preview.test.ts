import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { forThisTest } from "@/e2e/support/for-test";
import { startRawReceiver, startReceiver } from "@/e2e/support/receiver";
import { SECRET, testSender } from "@/e2e/support/sender";
import { explainAttempt } from "@/lib/domain/causes/catalogue";
import { isStorable } from "@/lib/schemas/common";

async function previewFor(body: Buffer | string, headers: Record<string, string> = {}): Promise<string | null> {
  const receiver = await forThisTest(startReceiver((_, response) => void response.writeHead(500, headers).end(body)));
  const outcome = await testSender()(receiver.url);
  expect(outcome.statusCode).toBe(500);
  return outcome.preview;
}

test("bytes that are not text give a clean preview", async () => {
  expect(await previewFor(Buffer.from([0x00, 0xff, 0xfe]))).toBe("\uFFFD\uFFFD");
  expect(await previewFor(Buffer.from("no 😀").subarray(0, -2))).toBe("no \uFFFD");
  expect(await previewFor(`${"é".repeat(2_047)}😀`)).toBe("é".repeat(2_047));
  expect(await previewFor("")).toBeNull();
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", (text: string) => brotliCompressSync(text, { params: { 1: 1 } })],
])("a reply in %s is inflated, also when it is huge or cut off", async (encoding, compress) => {
  const headers = { "content-encoding": encoding };
  expect(await previewFor(compress("Out of stock"), headers)).toBe("Out of stock");
  expect(await previewFor(compress("ab ".repeat(5_000_000)), headers)).toBe("ab ".repeat(683).slice(0, 2_048));
  const numbers = Array.from({ length: 3_000 }, (_, index) => index).join(" ");
  expect(await previewFor(compress(numbers).subarray(0, -20), headers)).toMatch(/^0 1 2 3 /);
  expect(await previewFor(Buffer.alloc(40, 0xff), headers)).toBeNull();
});

test.each([
  ["without end", "x ".repeat(8_000), 20],
  ["that drips", "x", 1],
])("a 200 with a body %s is a success, and its connection is closed", async (_, piece, timeoutSeconds) => {
  const receiver = await forThisTest(
    startReceiver((_request, response) => {
      const pour = setInterval(() => response.write(piece), 20);
      response.on("close", () => clearInterval(pour)).write(piece);
    }),
  );
  const outcome = await testSender()(receiver.url, { timeoutSeconds });
  expect(outcome).toMatchObject({ statusCode: 200, cause: null, error: null, preview: expect.stringMatching(/^x/) });
  await expect.poll(() => receiver.sockets.size).toBe(0);
});

test.each([
  ["is cut short", "HTTP/1.1 200 OK\r\ncontent-length: 50\r\n\r\nok"],
  ["has a bad chunk", "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\nok\r\nzz\r\n"],
  ["ends with the connection", "HTTP/1.0 200 OK\r\n\r\nok"],
  ["is followed by more", "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nokHTTP/1.1 500 X\r\n\r\n"],
  ["follows a 100 Continue", "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"],
  ["follows early hints", "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"],
])("a 200 whose body %s is a success each time", async (_, reply) => {
  const receiver = await forThisTest(startRawReceiver((socket) => socket.once("data", () => socket.end(reply))));
  const send = testSender();
  for (let round = 0; round < 2; round++)
    expect(await send(receiver.url)).toMatchObject({ cause: null, preview: "ok" });
});

test.each<[string, (text: string) => string]>([
  ["as they are", (text) => text],
  ["in JSON", (text) => JSON.stringify(text).replaceAll("/", "\\/").replaceAll("+", "\\u002B")],
  ["in a URL", encodeURIComponent],
  ["in HTML", (text) => text.replace(/[&"/+=]/g, (character) => `&#${character.charCodeAt(0)};`)],
])("the request's secrets are not kept when they are echoed %s", async (_, escaped) => {
  let echoed: string[] = [];
  const receiver = await forThisTest(
    startReceiver(({ headers, path }, response) => {
      const basic = headers.authorization?.slice("Basic ".length) ?? "";
      const signature = headers["webhook-signature"]?.slice("v1,".length) ?? "";
      echoed = [signature, basic, atob(basic), headers["x-shop"] ?? "", SECRET.slice("whsec_".length), path];
      response.writeHead(400).end(echoed.map((value) => `saw ${escaped(value)} here`).join("\n"));
    }),
  );
  const url = `http://shopper:p%40ss%2Fword@127.0.0.1:${receiver.port}/in/Zq81xLmP4v7YwT0k3n?k=open%20sesame`;
  const { preview } = await testSender()(url, { headers: { "X-Shop": 'blue "&" green/7' } });
  expect(preview?.match(/^saw .*\[redacted\].* here$/gm)).toHaveLength(echoed.length);
  expect(preview).not.toMatch(/shopper|word|blue|green|Zq81|sesame/);
  for (const value of echoed.slice(0, 2)) expect(preview).not.toContain(escaped(value.slice(-8)).replaceAll('"', ""));
});

test("whatever a receiver replies, the outcome is whole and can be stored", async () => {
  let reply = Buffer.alloc(0);
  const receiver = await forThisTest(startRawReceiver((socket) => socket.once("data", () => socket.end(reply))));
  const send = testSender();
  const junk = fc.uint8Array({ maxLength: 60 }).map((bytes) => Buffer.from(bytes).toString("latin1"));
  const value = fc.oneof(
    junk,
    fc.webUrl(),
    fc.constantFrom("gzip", "br", "chunked", "close", "7", "-1", "//", "/%00\xff"),
  );
  const name = fc.constantFrom(
    "location",
    "retry-after",
    "content-encoding",
    "content-length",
    "transfer-encoding",
    "connection",
    "keep-alive",
    "__proto__",
    "constructor",
  );
  const status = fc.oneof(fc.constantFrom(100, 200, 302, 400, 403, 429), fc.integer({ min: 0, max: 999 }));
  const http = fc
    .tuple(status, fc.array(fc.tuple(name, value), { maxLength: 3 }), junk)
    .map(
      ([code, headers, body]) =>
        `HTTP/1.1 ${code} X\r\n${headers.map((pair) => `${pair.join(": ")}\r\n`).join("")}\r\n${body}`,
    );
  const cut = fc.tuple(http, fc.nat(80)).map(([text, length]) => text.slice(0, length));
  await fc.assert(
    fc.asyncProperty(fc.oneof(http, http, http, cut, junk), async (text) => {
      reply = Buffer.from(text, "latin1");
      const outcome = await send(receiver.url);
      expect(outcome.statusCode === null).toBe(outcome.error !== null);
      expect(outcome.cause === null).toBe(/^2\d\d$/.test(String(outcome.statusCode)));
      expect(outcome.cause).not.toBe("timeout");
      const texts = [
        outcome.preview ?? "",
        outcome.facts.redirectTo ?? "",
        ...explainAttempt(outcome, receiver.url).evidence,
      ];
      expect(texts.filter((each) => !isStorable(each))).toEqual([]);
    }),
    { seed: 20_270_104, numRuns: 600 },
  );
});
