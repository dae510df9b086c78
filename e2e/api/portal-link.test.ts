import { afterAll, beforeAll, expect, test } from "vitest";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { newKey } from "@/e2e/support/scene";
import { portalCookieOf, tokenOf } from "@/e2e/support/sign-in";
import { identify } from "@/lib/auth/identify";
import type { Context } from "@/lib/runtime/context";
import { PORTAL_PERMISSIONS } from "@/lib/schemas/actor";
import { listEndpointActivity } from "@/lib/services/audit/list";
import { diagnoseEndpoint } from "@/lib/services/diagnosis/endpoint";
import { endPortalAccess } from "@/lib/services/portal/end-access";
import { openPortal } from "@/lib/services/portal/open";

let app: Instance;
beforeAll(async () => {
  app = await startInstance();
});
afterAll(() => app.close());

const DEAD = "expired or was already used";
const linkFor = (tenant: string, options = {}) =>
  app.api("POST", `/v1/tenants/${tenant}/portal-link`, undefined, options);
const whose = (cookie: string) => identify(app.runtime, new Headers({ cookie }));
const expire = (subject: string) =>
  app.runtime.db.pass.updateMany({ where: { subject }, data: { expiresAt: new Date(Date.now() - 1) } });

test("a link lasts an hour, and of ten who open it at once one gets in", async () => {
  const before = Date.now();
  const { status, body } = await linkFor("once");
  expect(status).toBe(201);
  expect(body.url).toBe(`${app.url}/portal?token=${tokenOf(body.url)}`);
  expect(Date.parse(body.expiresAt) - 3_600_000).toSatisfy((made) => made >= before && made <= Date.now());
  const tries = await Promise.allSettled(Array.from({ length: 10 }, () => openPortal(app.runtime, tokenOf(body.url))));
  expect(tries.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
});

test("a session is limited to the link's tenant and environment, and ends", async () => {
  const cookie = await portalCookieOf(app, "acme", "test");
  const limits = { kind: "portal", tenant: "acme", environment: "test", permissions: PORTAL_PERMISSIONS };
  expect(await whose(cookie)).toMatchObject(limits);
  await expire("acme");
  expect(await whose(cookie)).toBeNull();
});

test("an expired link opens nothing", async () => {
  const { body } = await linkFor("late");
  await expire("late");
  await expect(openPortal(app.runtime, tokenOf(body.url))).rejects.toThrow(DEAD);
});

test("a link is no session, and a session is no link with which to outlive itself", async () => {
  const [name, session = ""] = (await portalCookieOf(app, "mixed")).split("=");
  expect(await whose(`${name}=${tokenOf((await linkFor("mixed")).body.url)}`)).toBeNull();
  await expect(openPortal(app.runtime, session)).rejects.toThrow(DEAD);
});

test("ending access ends one tenant's links and sessions in one environment", async () => {
  const { body } = await linkFor("ended");
  const cookies = [
    await portalCookieOf(app, "ended"),
    await portalCookieOf(app, "ended", "test"),
    await portalCookieOf(app, "neighbour"),
  ];
  expect(await endPortalAccess(app.context(), { tenant: "ended" })).toEqual({ ended: 2 });
  await expect(openPortal(app.runtime, tokenOf(body.url))).rejects.toThrow(DEAD);
  expect(await Promise.all(cookies.map(whose))).toMatchObject([null, { environment: "test" }, { tenant: "neighbour" }]);
});

test("there is none for _system, even with the root key, nor for a name that is no tenant", async () => {
  expect((await linkFor("_system")).body.error.message).toContain("_system has no portal");
  expect((await linkFor("a%00b")).status).toBe(400);
});

test("a tenant's key makes links for that tenant alone", async () => {
  const { key } = (await app.api("POST", "/v1/api-keys", { name: "k", tenant: "own", scopes: ["endpoints:write"] }))
    .body;
  expect((await linkFor("own", { key })).status).toBe(201);
  expect((await linkFor("other", { key })).body.error.code).toBe("insufficient_scope");
});

test("a portal is not told the name of a key that changed its endpoint", async () => {
  const { api } = await newKey(app);
  const { id } = (await api("POST", "/v1/webhooks", { tenant: "told", url: "https://unknown.test" })).body;
  await api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" });
  const seenBy = async (ctx: Context) =>
    JSON.stringify([await listEndpointActivity(ctx, id), await diagnoseEndpoint(ctx, id)]);
  expect(await seenBy(app.context())).toContain("disabled by Test key");
  const seen = await seenBy(app.context({ kind: "portal", tenant: "told", permissions: PORTAL_PERMISSIONS }));
  expect(seen).toContain("disabled by an API key");
  expect(seen).not.toContain("Test key");
});

test("an idempotency key returns the same link, which is not stored in clear", async () => {
  const headers = { "idempotency-key": "the-same-wish" };
  const { body } = await linkFor("twice", { headers });
  expect((await linkFor("twice", { headers })).body).toEqual(body);
  const { pass, idempotencyKey, auditEntry } = app.runtime.db;
  const stored = [await pass.findMany(), await idempotencyKey.findMany(), await auditEntry.findMany()];
  expect(JSON.stringify(stored)).not.toContain(tokenOf(body.url));
});
