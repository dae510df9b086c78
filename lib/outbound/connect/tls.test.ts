import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { certify, type Identity } from "@/e2e/support/certificates";
import { forThisTest } from "@/e2e/support/for-test";
import { startRawReceiver, startReceiver } from "@/e2e/support/receiver";
import { type Send, testSender } from "@/e2e/support/sender";
import { explainAttempt } from "@/lib/domain/causes/catalogue";

const HOST = "hooks.test";
let root: Identity;
let intermediate: Identity;

beforeAll(async () => {
  root = await certify("Test Root", { authority: true });
  intermediate = await certify("Test Intermediate", { authority: true, issuer: root });
});

const trustingSender = (): Send => testSender({ ca: root.cert, resolve: async () => ["127.0.0.1"] });

test("a full chain is accepted, and its certificate is known on a reused connection too", async () => {
  const leaf = await certify(HOST, { issuer: intermediate });
  const receiver = await forThisTest(startReceiver(undefined, { ...leaf, cert: `${leaf.cert}\n${intermediate.cert}` }));
  const send = trustingSender();
  const first = await send(`https://${HOST}:${receiver.port}`);
  const second = await send(`https://${HOST}:${receiver.port}`);
  expect(first).toMatchObject({ statusCode: 200, timings: { tlsMs: expect.any(Number) } });
  expect(second).toMatchObject({ statusCode: 200, timings: { tlsMs: null } });
  expect(second.facts.certificate).toEqual({
    fingerprint: expect.stringMatching(/^[\da-f]{16}$/),
    issuer: "Test Intermediate",
    expiresAt: expect.stringContaining(new Date(Date.now() + 90 * 86_400_000).getUTCFullYear().toString()),
  });
});

/** In a thread of its own, so that it can reply while the sender's is busy. `replies` counts what it has sent. */
const THREADED_RECEIVER = `
  const { parentPort, workerData: { identity, replies } } = require("node:worker_threads");
  const server = require("node:https").createServer(identity, (request, response) => {
    request.resume().on("end", () => response.end(() => Atomics.notify(replies, 0, Atomics.add(replies, 0, 1) + 1)));
  });
  server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));`;

test("a connection is kept when its reply arrives while the sender is busy", async () => {
  const replies = new Int32Array(new SharedArrayBuffer(4));
  const identity = await certify(HOST, { issuer: root });
  const thread = new Worker(THREADED_RECEIVER, { eval: true, workerData: { identity, replies } });
  onTestFinished(async () => void (await thread.terminate()));
  const url = `https://${HOST}:${(await once(thread, "message"))[0]}`;
  const send = trustingSender();
  await send(url);

  await nextTurn();
  const hurried = send(url);
  // undici writes to a reused connection in the next turn.
  await nextTurn();
  for (const seen of [0, 1]) Atomics.wait(replies, 0, seen, 10_000);
  expect(replies[0]).toBe(2);
  expect(await hurried).toMatchObject({ statusCode: 200, timings: { tlsMs: null } });
  expect(await send(url)).toMatchObject({ statusCode: 200, timings: { tlsMs: null } });
});

test.each<[string, () => Promise<Identity>, RegExp, RegExp]>([
  ["expired", () => certify(HOST, { issuer: root, valid: [-30, -2] }), /has expired/, /expired on \d{4}-\d\d-\d\d/],
  ["not yet valid", () => certify(HOST, { issuer: root, valid: [2, 30] }), /not valid yet/, /Test Root/],
  ["self-signed", () => certify(HOST), /self-signed/, /self-signed/],
  ["for another name", () => certify("other.test", { issuer: root }), /another host name/, /different host name/],
  ["without its intermediate", () => certify(HOST, { issuer: intermediate }), /intermediate/, /Test Intermediate/],
])("a certificate that is %s is refused before anything is sent", async (_, identity, title, evidence) => {
  const receiver = await forThisTest(startReceiver(undefined, await identity()));
  const outcome = await trustingSender()(`https://${HOST}:${receiver.port}`);
  expect(outcome).toMatchObject({ cause: "tls_certificate", statusCode: null, timings: { waitMs: null } });
  expect(outcome.error).toContain("certificate");
  expect(outcome.error).not.toMatch(/\.test|127/);
  expect(explainAttempt(outcome).title).toMatch(title);
  expect(explainAttempt(outcome).evidence.join(" ")).toMatch(evidence);
  await expect.poll(() => receiver.sockets.size).toBe(0);
  expect(receiver.requests).toEqual([]);
});

test("a certificate for a name does not cover the address behind it", async () => {
  const receiver = await forThisTest(startReceiver(undefined, await certify(HOST, { issuer: root })));
  expect((await trustingSender()(receiver.url)).facts.errorCode).toBe("ERR_TLS_CERT_ALTNAME_INVALID");
});

test("https to a plain port is a handshake failure that says so", async () => {
  const receiver = await forThisTest(startReceiver());
  const outcome = await trustingSender()(`https://${HOST}:${receiver.port}`);
  expect(outcome.cause).toBe("tls_protocol");
  expect(explainAttempt(outcome).fix).toContain("plain HTTP");
});

test("hanging up in the handshake is a handshake failure", async () => {
  const receiver = await forThisTest(startRawReceiver((socket) => socket.once("data", () => socket.end())));
  expect((await trustingSender()(`https://${HOST}:${receiver.port}`)).cause).toBe("tls_protocol");
});

test("a handshake that never ends is a connect timeout, and its socket is closed", async () => {
  const receiver = await forThisTest(startRawReceiver((socket) => socket.resume()));
  expect(await trustingSender()(`https://${HOST}:${receiver.port}`, { timeoutSeconds: 1 })).toMatchObject({
    cause: "connect_timeout",
    error: "The operation was aborted due to timeout",
    timings: { connectMs: expect.any(Number), tlsMs: expect.any(Number), waitMs: null },
  });
  await expect.poll(() => receiver.sockets.size).toBe(0);
});
