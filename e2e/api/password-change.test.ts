import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { whileLocked } from "@/e2e/support/held-lock";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { cookieOf, PASSWORD, tokenOf } from "@/e2e/support/sign-in";
import { identify } from "@/lib/auth/identify";
import { signInWithPassword, startSession } from "@/lib/auth/password";
import type { User } from "@/lib/schemas/user";
import { createPortalLink } from "@/lib/services/portal/create-link";
import { openPortal } from "@/lib/services/portal/open";
import { addUser } from "@/lib/services/users/add";
import { changePassword } from "@/lib/services/users/change-password";
import { choosePassword } from "@/lib/services/users/choose-password";
import { inviteUser } from "@/lib/services/users/invite";
import { removeUser } from "@/lib/services/users/remove";
import { resetPassword } from "@/lib/services/users/reset";
import { createResetLink } from "@/lib/services/users/reset-link";
import { createSignInLink, spendSignInLink } from "@/lib/services/users/sign-in-link";

let app: Instance;
beforeAll(async () => {
  app = await startInstance();
});
afterAll(() => app.close());

const DEAD = "expired or was already used";
const NEW_PASSWORD = "a completely new one";

const add = (email = `${randomUUID()}@example.com`) =>
  addUser(app.context(), { email, role: "support", password: PASSWORD });
const resetLinkFor = async ({ id }: User) => tokenOf((await createResetLink(app.context(), { id })).url);
const signInLinkFor = async ({ email }: User) => tokenOf(await createSignInLink(app.context(), { email }));
const choose = (token: string) => choosePassword(app.runtime, { token, password: NEW_PASSWORD });
const reset = ({ email }: User) => resetPassword(app.context(), { email, password: NEW_PASSWORD });
const sessionsOf = ({ id }: User) => app.runtime.db.session.count({ where: { userId: id } });

/** Signs the user in, and returns their form for changing the password. */
async function formOf({ id, email }: User): Promise<(newPassword?: string) => Promise<void>> {
  const headers = new Headers({ cookie: await cookieOf(app, email) });
  const ctx = app.context({ kind: "user", id, label: email });
  return (newPassword = NEW_PASSWORD) => changePassword(ctx, headers, { currentPassword: PASSWORD, newPassword });
}

test.each([
  ["their own form", "user.password_changed", async (user: User) => (await formOf(user))()],
  ["the command line", "user.password_reset", reset],
  ["a second reset link", "user.password_reset", async (user: User) => choose(await resetLinkFor(user))],
])("a password set by %s ends the user's links, and is audited", async (_way, action, change) => {
  const user = await add();
  const [resetLink, signInLink] = [await resetLinkFor(user), await signInLinkFor(user)];
  await change(user);
  await expect(choose(resetLink)).rejects.toThrow(DEAD);
  await expect(spendSignInLink(app.runtime, signInLink)).rejects.toThrow(DEAD);
  expect((await app.api("GET", "/v1/audit-log?limit=1")).body.data).toMatchObject([{ action, targetId: user.id }]);
  const cookie = await cookieOf(app, user.email, NEW_PASSWORD);
  expect(await identify(app.runtime, new Headers({ cookie }))).toMatchObject({ id: user.id });
});

test.each([
  ["their own form", async (user: User) => (await formOf(user))()],
  ["the command line", reset],
  ["a reset link", async (user: User) => choose(await resetLinkFor(user))],
])("a password set by %s ends the links that the account made", async (_way, change) => {
  const stolen = await addUser(app.context(), {
    email: `${randomUUID()}@example.com`,
    role: "admin",
    password: PASSWORD,
  });
  const thief = app.context({ kind: "user", id: stolen.id });
  const invitation = await inviteUser(thief, { email: `${randomUUID()}@example.com`, role: "admin" });
  const othersReset = await createResetLink(thief, { id: (await add()).id });
  const portal = await createPortalLink(thief, "acme");
  const unrelated = await resetLinkFor(await add());
  await change(stolen);
  for (const { url } of [invitation, othersReset]) await expect(choose(tokenOf(url))).rejects.toThrow(DEAD);
  await expect(openPortal(app.runtime, tokenOf(portal.url))).rejects.toThrow(DEAD);
  await choose(unrelated);
});

test("no link from before opens the account of someone who was added, removed and added again", async () => {
  const email = "again@example.com";
  const invitation = tokenOf((await inviteUser(app.context(), { email, role: "admin" })).url);
  const user = await add(email);
  const resetLink = await resetLinkFor(user);
  const { removal, late } = await whileLocked(app, "LOCK audit_entry", async (untilWaiting) => {
    const removal = removeUser(app.context(), { id: user.id });
    await untilWaiting(1);
    const late = signInLinkFor(user).catch(() => "");
    await Promise.race([late, untilWaiting(2)]);
    return { removal, late };
  });
  await removal;
  await expect(choose(invitation)).rejects.toThrow(DEAD);
  await add(email);
  await expect(choose(resetLink)).rejects.toThrow(DEAD);
  await expect(spendSignInLink(app.runtime, await late)).rejects.toThrow(DEAD);
});

test("a sign-in with the old password that a reset overtakes gets no session", async () => {
  const user = await add();
  const { signingIn } = await whileLocked(app, "SELECT FROM auth_user FOR UPDATE", async (untilWaiting) => {
    const signingIn = signInWithPassword(app.runtime, new Headers(), { email: user.email, password: PASSWORD });
    await untilWaiting(1);
    await reset(user);
    return { signingIn: signingIn.catch((error) => error.message) };
  });
  expect(await signingIn).toBe("The password has just been changed. Sign in with the new one.");
  expect(await sessionsOf(user)).toBe(0);
});

test("a link that was spent just before a reset gets no session", async () => {
  const user = await add();
  const spent = await spendSignInLink(app.runtime, await signInLinkFor(user));
  await startSession(app.runtime, new Headers(), spent);
  expect(await sessionsOf(user)).toBe(1);
  await reset(user);
  await expect(startSession(app.runtime, new Headers(), spent)).rejects.toThrow("has just been changed");
  expect(await sessionsOf(user)).toBe(0);
});

test("someone who knows the old password cannot undo a reset that is under way", async () => {
  const user = await add();
  const change = await formOf(user);
  const both = await whileLocked(app, "LOCK audit_entry", async (untilWaiting) => {
    const resetting = reset(user);
    await untilWaiting(1);
    const changing = change("the intruder's choice").catch(() => {});
    await untilWaiting(2);
    return [resetting, changing];
  });
  await Promise.all(both);
  expect(await cookieOf(app, user.email, NEW_PASSWORD)).toContain("session_token");
});
