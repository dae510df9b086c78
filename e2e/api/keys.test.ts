import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createKeyCheck } from "@/lib/auth/api-key";
import { type Instance, startInstance } from "../support/instance";
import { expectRefusal, newKey } from "../support/scene";

let instance: Instance;
beforeAll(async () => {
  instance = await startInstance();
});
afterAll(() => instance.close());

test("a key is shown once, and by default can neither replay nor see endpoints", async () => {
  const { status, body } = await instance.api("POST", "/v1/api-keys", { name: "Billing" });
  const { key, ...listed } = body;
  expect(status).toBe(201);
  expect(key).toMatch(/^hw_live_[0-9a-f]{48}$/);
  expect(listed).toEqual({
    id: expect.stringMatching(/^key_/),
    name: "Billing",
    environment: "live",
    tenant: null,
    scopes: ["events:write", "events:read", "webhooks:read"],
    hint: key.slice(-4),
    createdAt: expect.any(String),
    revokedAt: null,
  });
  expect((await instance.api("GET", "/v1/api-keys?limit=1")).body.data).toEqual([listed]);
});

test.each([undefined, "Bearer", "Basic aGk6aGk=", "Bearer hw_live_wrong", "Bearer null"])(
  "Authorization: %s is unauthorized",
  async (authorization) => {
    const headers: Record<string, string> = authorization ? { authorization } : {};
    const reply = await instance.api("GET", "/v1/events", undefined, { key: null, headers });
    expectRefusal(reply, 401, "unauthorized");
    expect(reply.headers.get("www-authenticate")).toBe("Bearer");
  },
);

test("the root key makes, lists and revokes keys of either environment", async () => {
  const { id, key, api } = await newKey(instance, { environment: "test" });
  expect(key).toMatch(/^hw_test_/);
  expect((await instance.api("GET", "/v1/api-keys?limit=1")).body.data).toMatchObject([{ id, environment: "test" }]);
  expect((await api("GET", "/v1/audit-log")).body.data).toMatchObject([{ action: "key.created", targetId: id }]);
  expect((await instance.api("DELETE", `/v1/api-keys/${id}`)).status).toBe(204);
  expectRefusal(await api("GET", "/v1/events"), 401, "unauthorized", "revoked");
});

test("a key cannot make one that reaches further than itself", async () => {
  const { api } = await newKey(instance, { tenant: "acme", scopes: ["admin", "events:read"] });
  const make = (fields: object) => api("POST", "/v1/api-keys", { name: "Child", scopes: ["events:read"], ...fields });
  expectRefusal(await make({ environment: "test" }), 403, "insufficient_scope", "environment");
  expectRefusal(await make({ tenant: "other" }), 403, "insufficient_scope", "tenant");
  expectRefusal(await make({ tenant: null }), 403, "insufficient_scope", "tenant");
  expectRefusal(await make({ scopes: ["events:read", "metrics:read"] }), 403, "insufficient_scope", "metrics:read");
  expectRefusal(await make({ scopes: undefined }), 403, "insufficient_scope", "events:write");
  expect(await make({})).toMatchObject({ status: 201, body: { tenant: "acme", environment: "live" } });
});

test("a tenant's key implies its tenant", async () => {
  const { api } = await newKey(instance, { tenant: "acme" });
  expect((await api("POST", "/v1/events", { type: "a", data: 1 })).body.tenant).toBe("acme");
  expect((await api("POST", "/v1/webhooks", { url: "https://unknown.test" })).body.tenant).toBe("acme");
});

test("another process refuses a busy key a second after it was revoked", async () => {
  const other = await startInstance({ settings: { databaseUrl: instance.runtime.settings.databaseUrl } });
  try {
    const { id, key } = await newKey(instance);
    const use = async () => (await other.api("GET", "/v1/events", undefined, { key })).status;
    expect(await use()).toBe(200);
    await instance.api("DELETE", `/v1/api-keys/${id}`);
    const promisedAt = performance.now() + 1000;
    while (performance.now() < promisedAt) await Promise.all([use(), sleep(50)]);
    expect(await use()).toBe(401);
  } finally {
    await other.close();
  }
});

test("a key costs one query, however many requests use it, and is refreshed without a wait", async () => {
  const { id, key } = await newKey(instance);
  const { pool } = instance.runtime;
  const keys = createKeyCheck(pool, null);
  const [query, now] = [vi.spyOn(pool, "query"), vi.spyOn(performance, "now").mockReturnValue(1000)];
  try {
    await Promise.all(Array.from({ length: 50 }, () => keys.authenticate(`Bearer ${key}`)));
    expect(keys.authenticate(`bearer ${key}`)).toMatchObject({ id });
    expect(query).toHaveBeenCalledTimes(1);
    now.mockReturnValue(1500);
    expect(keys.authenticate(`Bearer ${key}`)).toMatchObject({ id });
    expect(query).toHaveBeenCalledTimes(2);
  } finally {
    vi.restoreAllMocks();
  }
});
