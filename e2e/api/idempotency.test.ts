import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROUTES } from "@/lib/api/routes";
import { type Instance, startInstance } from "../support/instance";
import { type Receiver, startReceiver } from "../support/receiver";
import { ROUTE_CASES } from "../support/route-cases";
import { buildScene, expectRefusal, newKey } from "../support/scene";

let instance: Instance;
let receiver: Receiver;
beforeAll(async () => {
  [instance, receiver] = await Promise.all([startInstance(), startReceiver(() => 500)]);
});
afterAll(() => Promise.all([instance.close(), receiver.close()]));

const withKey = (key: string = randomUUID()) => ({ headers: { "idempotency-key": key } });
const POSTS = ROUTES.filter(({ method, name }) => method === "POST" && name !== "pingEndpoint");

test.each(POSTS)("$name does its work once for simultaneous and later repeats", async ({ name }) => {
  const scene = await buildScene(instance, name, receiver.url);
  const { path, body, status } = ROUTE_CASES[name]?.(scene) ?? expect.unreachable();
  const { db } = instance.runtime;
  const work = async () => (await db.event.count()) + (await db.auditEntry.count());
  const before = await work();

  const options = withKey();
  const send = () => instance.api("POST", path, body, options);
  const replies = [...(await Promise.all([send(), send(), send(), send(), send()])), await send()];
  expect(replies.map((reply) => reply.status)).toEqual(Array(6).fill(status));
  for (const reply of replies) expect(reply.body).toEqual(replies[0]?.body);
  expect(await work()).toBe(before + 1);

  for (const bad of ["short", "has a space", "x".repeat(256), ""]) {
    expectRefusal(await instance.api("POST", path, body, withKey(bad)), 400, "invalid_idempotency_key");
  }
});

test("a key belongs to one request, whatever the order of its fields", async () => {
  const options = withKey();
  const { url } = receiver;
  const first = await instance.api("POST", "/v1/webhooks", { url, headers: { a: "1", b: "2" } }, options);
  const reordered = await instance.api("POST", "/v1/webhooks", { headers: { b: "2", a: "1" }, url }, options);
  expect(reordered.body).toEqual(first.body);
  for (const [path, body] of [
    ["/v1/webhooks", { url, headers: { a: "1", b: "3" } }],
    [`/v1/webhooks/${first.body.id}/rotate-secret`, {}],
    ["/v1/events", { type: "a", data: 1 }],
  ] as const) {
    expectRefusal(await instance.api("POST", path, body, options), 409, "idempotency_key_reused");
  }
});

test("each environment and tenant has keys of its own", async () => {
  const options = withKey();
  const { api: inTest } = await newKey(instance, { environment: "test" });
  const replies = [
    await instance.api("POST", "/v1/webhooks", { url: receiver.url, tenant: "a" }, options),
    await instance.api("POST", "/v1/webhooks", { url: receiver.url, tenant: "b" }, options),
    await inTest("POST", "/v1/webhooks", { url: receiver.url, tenant: "a" }, options),
  ];
  expect(replies.map(({ status }) => status)).toEqual([201, 201, 201]);
  expect(new Set(replies.map(({ body }) => body.id)).size).toBe(3);
});

test("a refused request does not use up its key", async () => {
  const options = withKey();
  const body = { url: receiver.url, externalId: "taken" };
  const holder = await instance.api("POST", "/v1/webhooks", body);
  expectRefusal(await instance.api("POST", "/v1/webhooks", body, options), 409, "external_id_taken");
  await instance.api("DELETE", `/v1/webhooks/${holder.body.id}`);
  expect((await instance.api("POST", "/v1/webhooks", body, options)).status).toBe(201);
});

test("a repeat gives a lesser key nothing that it could not see", async () => {
  const { failedId, webhookId } = await buildScene(instance, "lesser", receiver.url);
  const lesser = await newKey(instance, { scopes: ["webhooks:write", "admin"] });
  const both = async (path: string, body?: object) => {
    const options = withKey();
    return [await instance.api("POST", path, body, options), await lesser.api("POST", path, body, options)] as const;
  };

  const [replay, repeatedReplay] = await both(`/v1/webhook-deliveries/${failedId}/replay`);
  expect(replay.body.webhookId).toBe(webhookId);
  expect(repeatedReplay.body).toEqual({ ...replay.body, webhookId: undefined });
  expectRefusal((await both(`/v1/webhooks/${webhookId}/rotate-secret`))[1], 403, "insufficient_scope");
  expectRefusal((await both("/v1/api-keys", { name: "a", scopes: ["admin"] }))[1], 409, "idempotency_key_reused");
});

test("a ping is sent every time", async () => {
  const { id } = (await instance.api("POST", "/v1/webhooks", { url: `${receiver.url}/pinged`, tenant: "ping" })).body;
  const options = withKey();
  await instance.api("POST", `/v1/webhooks/${id}/test`, undefined, options);
  await instance.api("POST", `/v1/webhooks/${id}/test`, undefined, options);
  expect(receiver.requests.filter(({ path }) => path === "/pinged")).toHaveLength(2);
});
