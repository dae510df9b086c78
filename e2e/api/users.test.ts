import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { cookieOf, PASSWORD, tokenOf } from "@/e2e/support/sign-in";
import { identify } from "@/lib/auth/identify";
import type { Role } from "@/lib/schemas/actor";
import { addUser } from "@/lib/services/users/add";
import { changeRole } from "@/lib/services/users/change-role";
import { choosePassword } from "@/lib/services/users/choose-password";
import { completeSetup } from "@/lib/services/users/complete-setup";
import { inviteUser } from "@/lib/services/users/invite";
import { listTeam } from "@/lib/services/users/list";
import { removeUser } from "@/lib/services/users/remove";
import { resetPassword } from "@/lib/services/users/reset";
import { createResetLink } from "@/lib/services/users/reset-link";
import { createSetupLink } from "@/lib/services/users/setup-link";
import { createSignInLink, spendSignInLink } from "@/lib/services/users/sign-in-link";
import { withdrawInvitation } from "@/lib/services/users/withdraw-invitation";

let app: Instance;
beforeEach(async () => {
  app = await startInstance();
});
afterEach(() => app.close());

const DEAD = "expired or was already used";
const add = (email: string, role: Role) => addUser(app.context(), { email, role, password: PASSWORD });
const whose = (cookie: string) => identify(app.runtime, new Headers({ cookie }));
const accept = (link: { url: string }, password = PASSWORD) =>
  choosePassword(app.runtime, { token: tokenOf(link.url), password });
const outcomes = async (work: Promise<unknown>[]) =>
  (await Promise.allSettled(work)).map(({ status }) => status).sort();

describe("the first admin", () => {
  const setUp = (url: string | null, email: string, password = PASSWORD) =>
    completeSetup(app.runtime, { token: tokenOf(url), email, password });

  test("comes from the printed link, which a refused form does not spend", async () => {
    const url = await createSetupLink(app.runtime);
    await expect(setUp(url, "a@example.com", "short")).rejects.toThrow("password must be 12 to 128 characters");
    await setUp(url, " A@Example.com ");
    expect(await whose(await cookieOf(app, "a@example.com"))).toMatchObject({ label: "a@example.com", role: "admin" });
    await expect(setUp(url, "b@example.com")).rejects.toThrow(DEAD);
    expect(await createSetupLink(app.runtime)).toBeNull();
  });

  test("is made once, even from two starts' links at the same moment", async () => {
    const urls = [await createSetupLink(app.runtime), await createSetupLink(app.runtime)];
    expect(await outcomes(urls.map((url, n) => setUp(url, `a${n}@example.com`)))).toEqual(["fulfilled", "rejected"]);
    expect(await app.runtime.db.user.count()).toBe(1);
  });

  test("cannot come from a link made for something else", async () => {
    const { url } = (await app.api("POST", "/v1/tenants/acme/portal-link")).body;
    await expect(setUp(url, "a@example.com")).rejects.toThrow(DEAD);
    await expect(accept({ url })).rejects.toThrow(DEAD);
  });
});

describe("an invitation", () => {
  const invite = (role: Role = "operator", by = "system") =>
    inviteUser(app.context({ id: by }), { email: "new@example.com", role });

  test("gives its role once, and is stored only as a hash", async () => {
    const link = await invite();
    expect(JSON.stringify(await app.runtime.db.pass.findMany())).not.toContain(tokenOf(link.url));
    expect((await listTeam(app.context())).invitations).toMatchObject([{ email: "new@example.com", role: "operator" }]);
    expect(await accept(link)).toMatchObject({ email: "new@example.com", role: "operator" });
    await expect(accept(link)).rejects.toThrow(DEAD);
    await expect(invite()).rejects.toThrow("already has an account");
  });

  test("ends when it is replaced, withdrawn or too old", async () => {
    const replaced = await invite("admin");
    const withdrawn = await invite("support");
    await expect(accept(replaced)).rejects.toThrow(DEAD);
    await withdrawInvitation(app.context(), { email: "new@example.com" });
    await expect(accept(withdrawn)).rejects.toThrow(DEAD);
    const old = await invite();
    await app.runtime.db.pass.updateMany({ data: { expiresAt: new Date(Date.now() - 1) } });
    await expect(accept(old)).rejects.toThrow(DEAD);
  });

  test.each(["removed", "demoted"])("ends when the admin who made it is %s", async (fate) => {
    await add("stays@example.com", "admin");
    const { id } = await add("leaves@example.com", "admin");
    const link = await invite("admin", id);
    await (fate === "removed"
      ? removeUser(app.context(), { id })
      : changeRole(app.context(), { id, role: "operator" }));
    await expect(accept(link)).rejects.toThrow(DEAD);
  });
});

test("a role change and a removal apply to sessions that are already open", async () => {
  const { id } = await add("a@example.com", "operator");
  const cookie = await cookieOf(app, "a@example.com");
  await changeRole(app.context(), { id, role: "support" });
  expect((await whose(cookie))?.permissions).not.toContain("endpoints.edit");
  await removeUser(app.context(), { id });
  expect(await whose(cookie)).toBeNull();
  const { body } = await app.api("GET", "/v1/audit-log");
  expect(body.data).toMatchObject([
    { action: "user.removed" },
    { action: "user.role_changed" },
    { action: "user.added" },
  ]);
});

test("the last admin stays, even when two remove each other at once", async () => {
  const admins = [await add("a@example.com", "admin"), await add("b@example.com", "admin")];
  expect(await outcomes(admins.map(({ id }) => removeUser(app.context(), { id })))).toEqual(["fulfilled", "rejected"]);
  const { id } = await app.runtime.db.user.findFirstOrThrow();
  await expect(changeRole(app.context(), { id, role: "operator" })).rejects.toThrow("is the only admin");
});

test.each(["command", "link"])("a password reset by %s ends the old password and every session", async (way) => {
  const { id, email } = await add("a@example.com", "support");
  const cookie = await cookieOf(app, email);
  const password = "a completely new one";
  if (way === "link") await accept(await createResetLink(app.context(), { id }), password);
  else await resetPassword(app.context(), { email, password });
  expect(await whose(cookie)).toBeNull();
  await expect(cookieOf(app, email)).rejects.toThrow("Invalid email or password");
  expect(await whose(await cookieOf(app, email, password))).toMatchObject({ id });
});

test("a sign-in link works once", async () => {
  const { id, email } = await add("a@example.com", "support");
  const token = tokenOf(await createSignInLink(app.context(), { email }));
  expect(await spendSignInLink(app.runtime, token)).toMatchObject({ id });
  await expect(spendSignInLink(app.runtime, token)).rejects.toThrow(DEAD);
});

test("what the database holds of a session does not open it", async () => {
  await add("a@example.com", "admin");
  const [name] = (await cookieOf(app, "a@example.com")).split("=");
  const { token } = await app.runtime.db.session.findFirstOrThrow();
  expect(await whose(`${name}=${token}`)).toBeNull();
});

test.each(["", "no at sign", "nul\0@example.com", "\ud800@example.com"])(
  "%j is refused as an address",
  async (email) => {
    await expect(add(email, "admin")).rejects.toThrow("email must be an email address");
  },
);
