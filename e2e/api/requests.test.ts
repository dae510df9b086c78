import { once } from "node:events";
import { type ClientRequest, request } from "node:http";
import { json } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createApi } from "@/lib/api/app";
import { createEndpointSchema } from "@/lib/schemas/endpoint";
import { type Instance, startInstance } from "../support/instance";
import { startRawReceiver } from "../support/receiver";
import { expectRefusal } from "../support/scene";

const MIB = 1024 * 1024;

let instance: Instance;
beforeAll(async () => {
  instance = await startInstance();
});
afterAll(() => instance.close());

/** A POST whose body the test writes, and need not finish. */
function begin(path: string, headers: Record<string, number> = {}): { upload: ClientRequest; reply: Promise<unknown> } {
  const upload = request(instance.url + path, {
    method: "POST",
    agent: false,
    headers: { authorization: `Bearer ${instance.rootKey}`, connection: "keep-alive", ...headers },
  });
  upload.on("error", () => {}).flushHeaders();
  const reply = once(upload, "response").then(async ([response]) => ({
    status: response.statusCode,
    ...((await json(response)) as { error?: object }).error,
  }));
  return { upload, reply: reply.finally(() => upload.destroy()) };
}

describe.each([
  ["/v1/events", MIB, "1 MiB", { type: "a", data: 1 }],
  ["/v1/events/batch", 16 * MIB, "16 MiB", { events: [{ type: "a", data: 1 }] }],
  ["/v1/api-keys", 256 * 1024, "256 KiB", { name: "a" }],
])("the size limit of %s", (path, limit, name, body) => {
  const refusal = { status: 413, code: "payload_too_large", message: expect.stringContaining(name) };

  test("allows a body of exactly that size", async () => {
    expect((await instance.api("POST", path, JSON.stringify(body).padEnd(limit))).status).toBeLessThan(300);
  });

  test("refuses a longer Content-Length before any of the body is sent", async () => {
    expect(await begin(path, { "content-length": limit + 1 }).reply).toMatchObject(refusal);
  });

  test("refuses a chunked body as it passes the limit, without waiting for its end", async () => {
    const { upload, reply } = begin(path);
    upload.write(Buffer.alloc(limit + 1, " "));
    expect(await reply).toMatchObject(refusal);
  });
});

test("a dripped body is ended", async () => {
  const { upload, reply } = begin("/v1/events", { "content-length": 1000 });
  const drip = setInterval(() => upload.write(" "), 500);
  const refusal = await reply.finally(() => clearInterval(drip));
  expect(refusal).toMatchObject({ status: 400, message: expect.stringContaining("too slowly") });
});

test("bodies under way share a cap on memory, which is freed when they end", async () => {
  const almostFull = Buffer.alloc(15 * MIB, " ");
  const held = Array.from({ length: 9 }, () => begin("/v1/events/batch"));
  for (const { upload } of held) upload.write(almostFull);
  expect(await Promise.race(held.map(({ reply }) => reply))).toMatchObject({ status: 503, retryable: true });
  for (const { upload } of held) upload.destroy();
  await Promise.allSettled(held.map(({ reply }) => reply));

  const batch = JSON.stringify({ events: [{ type: "a", data: 1 }] }).padEnd(16 * MIB);
  await expect.poll(async () => (await instance.api("POST", "/v1/events/batch", batch)).status).toBe(202);
});

test("JSON may nest 128 levels", async () => {
  const put = (levels: number) =>
    instance.api("PUT", "/v1/event-types/deep", `{"example":${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}}`);
  expect((await put(128)).status).toBe(200);
  expectRefusal(await put(129), 400, "invalid_request", "128");
  expectRefusal(await put(100_000), 400, "invalid_request", "128");
});

test("a body is read as JSON as editors save it, whatever its content type", async () => {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const reply = await instance.api("POST", "/v1/api-keys", '\ufeff{\r\n\t"name": "Ключ"\r\n}\r\n', { headers });
  expect(reply).toMatchObject({ status: 201, body: { name: "Ключ" } });
});

test.each([
  ['{"name": hunter2}', "not valid JSON"],
  [Buffer.from('{"name":"caf\xe9"}', "latin1"), "UTF-8"],
  ["[]", "must be a JSON object"],
  ["null", "must be a JSON object"],
  ["", "name is required"],
])("the body %s is refused without being quoted", async (body, words) => {
  const reply = await instance.api("POST", "/v1/api-keys", body);
  expectRefusal(reply, 400, "invalid_request", words);
  expect(reply.text).not.toContain("hunter2");
});

test.each([
  ["/v1/webhooks?tennant=a", "tennant is not accepted"],
  ["/v1/webhooks/wh_1?expand=all", "expand is not accepted"],
  ["/v1/webhooks?status=enabled&status=disabled", "status is given more than once"],
  ["/v1/webhooks?limit=101", "limit must be a whole number from 1 to 100"],
  ["/v1/webhooks?limit=", "limit must be"],
  ["/v1/webhooks?cursor=evt_1", "cursor must be"],
  ["/v1/webhooks?externalId=%00", "externalId"],
  ["/v1/events?createdAfter=2026-01-31T09:00:00", "createdAfter", "offset"],
  ["/v1/events?createdAfter=2026-02-30", "createdAfter"],
])("GET %s is refused by name", async (path, ...words) => {
  expectRefusal(await instance.api("GET", path), 400, "invalid_request", ...words);
});

test("a route that takes no fields refuses them, and an unknown route is a JSON 404", async () => {
  expectRefusal(await instance.api("POST", "/v1/webhooks/wh_1/test", { type: "a" }), 400, "invalid_request", "type");
  expectRefusal(await instance.api("GET", "/v1/endpoints"), 404, "not_found", "GET /v1/endpoints");
  expectRefusal(await instance.api("PUT", "/v1/events", {}), 404, "not_found", "PUT /v1/events");
});

test("no value in any field of an endpoint gives a 500", async () => {
  const { id } = (await instance.api("POST", "/v1/webhooks", { url: "https://unknown.test", tenant: "fuzz" })).body;
  const awkward = fc.constantFrom("\0", "\ud800", "__proto__", "$type", "toJSON", "constructor", "set", "****", "a.b");
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 3, stringUnit: "binary" }),
    fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue({ maxDepth: 1 }))),
    awkward.map((text) => `https://${text}:${text}@unknown.test/${text}?${text}=%${text}`),
  );
  const field = fc.constantFrom(...Object.keys(createEndpointSchema.shape), "filter", "filter", "headers");
  const property = fc.asyncProperty(field, value, async (name, given) => {
    const reply = await instance.api("PATCH", `/v1/webhooks/${id}`, { [name]: given });
    expect([200, 400], reply.text).toContain(reply.status);
    if (name === "filter" && reply.status === 200) expect(reply.body.filter).toEqual(JSON.parse(JSON.stringify(given)));
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test("the same app serves web requests, as in a Next route", async () => {
  const app = createApi(instance.runtime);
  const headers = { authorization: `Bearer ${instance.rootKey}` };
  const post = (body?: string) =>
    app.fetch(new Request("http://127.0.0.1/v1/events", { method: "POST", headers, body }));
  expect(await (await post('{"type":"web","data":1}')).json()).toMatchObject({ type: "web" });
  expect((await post(" ".repeat(MIB + 1))).status).toBe(413);
  expect((await post()).status).toBe(400);
});

test("an unexpected error's text stays out of the reply", async () => {
  const { id } = (await instance.api("POST", "/v1/webhooks", { url: "https://unknown.test", tenant: "broken" })).body;
  await instance.runtime.db.endpoint.update({ where: { id }, data: { sealedHeaders: "damaged" } });
  const reply = await instance.api("GET", `/v1/webhooks/${id}`);
  expectRefusal(reply, 500, "internal_error");
  expect(reply.text).not.toContain("HOOKWELL_SECRET");
});

test("while the database is away, every call gets a 503 that says when to retry", async () => {
  const database = await startRawReceiver((socket) => socket.destroy());
  const databaseUrl = `postgres://none@127.0.0.1:${database.port}/none`;
  const away = await startInstance({ settings: { databaseUrl }, storeSettings: false });
  const replay = "/v1/webhook-deliveries/del_1/replay";
  const unchecked = { key: "hw_live_cannot_be_looked_up" };
  const keyed = { headers: { "idempotency-key": "12345678" } };
  try {
    for (const [code, reply] of [
      ["service_unavailable", await away.api("GET", "/api/health", undefined, { key: null })],
      ["service_unavailable", await away.api("POST", "/v1/events", { type: "a", data: 1 })],
      ["service_unavailable", await away.api("POST", "/v1/api-keys", { name: "a" })],
      ["service_unavailable", await away.api("GET", "/v1/webhooks")],
      ["service_unavailable", await away.api("GET", "/v1/webhooks", undefined, unchecked)],
      ["webhook_replay_unavailable", await away.api("POST", replay)],
      ["webhook_replay_unavailable", await away.api("POST", replay, undefined, unchecked)],
      ["idempotency_unavailable", await away.api("POST", replay, undefined, keyed)],
    ] as const) {
      expectRefusal(reply, 503, code);
      expect(reply.headers.get("retry-after")).toBe("1");
    }
  } finally {
    await away.close();
    await database.close();
  }
});
