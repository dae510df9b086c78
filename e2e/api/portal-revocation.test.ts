import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { whileLocked } from "@/e2e/support/held-lock";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { expectRefusal, newKey } from "@/e2e/support/scene";
import { PASSWORD, tokenOf } from "@/e2e/support/sign-in";
import { portalCookie } from "@/lib/auth/cookies";
import { identify } from "@/lib/auth/identify";
import type { Runtime } from "@/lib/runtime/context";
import { createPortalLink } from "@/lib/services/portal/create-link";
import { endPortalAccess } from "@/lib/services/portal/end-access";
import { openPortal } from "@/lib/services/portal/open";
import { addUser } from "@/lib/services/users/add";
import { changeRole } from "@/lib/services/users/change-role";
import { removeUser } from "@/lib/services/users/remove";

let app: Instance;
beforeAll(async () => {
  app = await startInstance();
});
afterAll(() => app.close());

const DEAD = "expired or was already used";

const linkBy = async ({ api }: Pick<Instance, "api">, tenant = "acme") =>
  tokenOf((await api("POST", `/v1/tenants/${tenant}/portal-link`)).body.url);
const open = async (link: string) => (await openPortal(app.runtime, link)).token;
const revoke = ({ id }: { id: string }) => app.api("DELETE", `/v1/api-keys/${id}`);
const withRootKey = (rootKey: string | null) => ({ ...app.runtime, settings: { ...app.runtime.settings, rootKey } });
const whose = (session: string, runtime: Runtime = app.runtime) =>
  identify(runtime, new Headers({ cookie: `${portalCookie(runtime.settings).name}=${session}` }));

async function newOperator(): Promise<{ id: string; link(tenant: string): Promise<string> }> {
  const email = `${randomUUID()}@example.com`;
  const { id } = await addUser(app.context(), { email, role: "operator", password: PASSWORD });
  return {
    id,
    link: async (tenant) => tokenOf((await createPortalLink(app.context({ kind: "user", id }), tenant)).url),
  };
}

test("revoking a key ends its links and their sessions, and no other key's", async () => {
  const [leaked, other] = [await newKey(app), await newKey(app)];
  const [unused, session] = [await linkBy(leaked, "shop"), await open(await linkBy(leaked, "shop"))];
  const othersSession = await open(await linkBy(other, "shop"));
  await revoke(leaked);
  expect(await whose(session)).toBeNull();
  await expect(open(unused)).rejects.toThrow(DEAD);
  expect(await whose(othersSession)).toMatchObject({ tenant: "shop" });
  expect(await endPortalAccess(app.context(), { tenant: "shop" })).toEqual({ ended: 1 });
});

test("a link or session that was left behind by its key's revocation opens nothing", async () => {
  const key = await newKey(app);
  const [unused, session] = [await linkBy(key), await open(await linkBy(key))];
  await app.runtime.db.apiKey.update({ where: { id: key.id }, data: { revokedAt: new Date() } });
  expect(await whose(session)).toBeNull();
  await expect(open(unused)).rejects.toThrow(DEAD);
});

test.each([
  ["unset", null],
  ["changed", `hw_live_${"n".repeat(32)}`],
])("the root key's links and sessions end once it is %s", async (_fate, rootKey) => {
  const [unused, session] = [await linkBy(app), await open(await linkBy(app))];
  const keysSession = await open(await linkBy(await newKey(app)));
  expect(await whose(session)).toMatchObject({ tenant: "acme" });
  expect(await whose(session, withRootKey(rootKey))).toBeNull();
  await expect(openPortal(withRootKey(rootKey), unused)).rejects.toThrow(DEAD);
  expect(await whose(keysSession, withRootKey(rootKey))).toMatchObject({ tenant: "acme" });
});

test("a session that does not say which root key it came from lasts while there is one", async () => {
  const session = await open(await linkBy(app, "earlier"));
  await app.runtime.db.pass.updateMany({ where: { subject: "earlier" }, data: { issuedBy: "root" } });
  expect(await whose(session)).toMatchObject({ tenant: "earlier" });
  expect(await whose(session, withRootKey(null))).toBeNull();
});

test.each(["revoking its key", "removing its maker", "ending access"])(
  "a link that is opened at the moment of %s leaves no session",
  async (way) => {
    const [key, operator] = [await newKey(app), await newOperator()];
    const link = way === "removing its maker" ? await operator.link("racing") : await linkBy(key, "racing");
    const end = () => {
      if (way === "revoking its key") return revoke(key);
      if (way === "removing its maker") return removeUser(app.context(), { id: operator.id });
      return endPortalAccess(app.context(), { tenant: "racing" });
    };
    const { opening, ending } = await whileLocked(app, "LOCK audit_entry", async (untilWaiting) => {
      const opening = open(link);
      await untilWaiting(1);
      const ending = end();
      await untilWaiting(2);
      return { opening, ending };
    });
    await ending;
    expect(await whose(await opening)).toBeNull();
  },
);

test.each(["removed", "demoted"])(
  "a link from a request that was under way as its maker was %s is dead",
  async (fate) => {
    const { id, link } = await newOperator();
    await (fate === "removed" ? removeUser(app.context(), { id }) : changeRole(app.context(), { id, role: "support" }));
    await expect(open(await link("acme"))).rejects.toThrow(DEAD);
  },
);

test("an idempotency key gives a key no link that would outlive it", async () => {
  const repeat = ({ api }: Pick<Instance, "api">) =>
    api("POST", "/v1/tenants/acme/portal-link", undefined, { headers: { "idempotency-key": "link-for-acme" } });
  expect((await repeat(await newKey(app))).status).toBe(201);
  expectRefusal(await repeat(await newKey(app)), 409, "idempotency_key_reused");
});

test("a key that replaces the one that made it goes on, and the audit log names its maker", async () => {
  const old = await newKey(app);
  const successor = await newKey({ ...app, api: old.api });
  await revoke(old);
  expect((await app.api("GET", "/v1/audit-log?action=key.created&limit=1")).body.data).toMatchObject([
    { targetId: successor.id, actor: { id: old.id } },
  ]);
  const { body } = await app.api("POST", "/v1/tenants/acme/portal-link", undefined, { key: successor.key });
  expect(await whose(await open(tokenOf(body.url)))).toMatchObject({ tenant: "acme" });
});
