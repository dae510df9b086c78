import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { startReceiver } from "@/e2e/support/receiver";
import { cookieOf, PASSWORD } from "@/e2e/support/sign-in";
import { authApi } from "@/lib/auth/better-auth";
import { portalCookie } from "@/lib/auth/cookies";
import { identify } from "@/lib/auth/identify";
import { signInWithPassword } from "@/lib/auth/password";
import { TRIES_PER_ACCOUNT, TRIES_PER_ADDRESS } from "@/lib/auth/password-tries";
import { isDatabaseAway } from "@/lib/db/errors";
import { clientAddressHeader } from "@/lib/platform/client-address";
import { createRuntime } from "@/lib/runtime/create";
import { addUser } from "@/lib/services/users/add";
import { changePassword } from "@/lib/services/users/change-password";
import { resetPassword } from "@/lib/services/users/reset";

const EMAIL = "a@example.com";
const WRONG = "The email address or the password is wrong.";
const LIMITED = "Too many wrong passwords. Try again in 15 minutes.";

let app: Instance;
beforeAll(async () => {
  app = await startInstance();
  await addUser(app.context(), { email: EMAIL, role: "admin", password: PASSWORD });
});
beforeEach(() => app.runtime.db.passwordTry.deleteMany().then(() => {}));
afterAll(() => app.close());

/** The address is only a header's text: nothing connects to it. */
function attempt(email: string, password: string, address = "192.0.2.1"): Promise<string> {
  const headers = new Headers({ [clientAddressHeader(app.runtime.settings.secret)]: address });
  return signInWithPassword(app.runtime, headers, { email, password }).then(
    () => "signed in",
    (error) => error.message,
  );
}

/** Too long to be anyone's, so it is refused without the cost of hashing it. */
const GUESS = "x".repeat(200);

function times<T>(count: number, work: (n: number) => Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length: count }, (_, n) => work(n)));
}

test("a wrong password and an unknown address get the same answer", async () => {
  expect(await attempt(EMAIL, "not the password")).toBe(WRONG);
  expect(await attempt("nobody@example.com", PASSWORD)).toBe(WRONG);
  expect(await attempt(EMAIL, "nul\0and\ud800")).toBe(WRONG);
  expect(await attempt(EMAIL, PASSWORD)).toBe("signed in");
});

test("an account gets its allowance of wrong passwords and no more, from any addresses at once", async () => {
  const answers = await times(TRIES_PER_ACCOUNT + 5, (n) => attempt(EMAIL, GUESS, `192.0.2.${n}`));
  expect(answers.filter((answer) => answer === WRONG)).toHaveLength(TRIES_PER_ACCOUNT);
  expect(await attempt(EMAIL, PASSWORD, "198.51.100.1")).toBe(LIMITED);
  expect(await attempt("other@example.com", GUESS)).toBe(WRONG);
});

test.each([
  ["an IPv4 address", () => "192.0.2.7", "::ffff:192.0.2.7", "192.0.2.8"],
  ["an IPv6 network", (n: number) => `2001:db8:0:1::${n}`, "2001:db8:0:1::ffff", "2001:db8:0:2::1"],
])("%s gets its allowance over all accounts", async (_kind, from, same, other) => {
  await times(TRIES_PER_ADDRESS, (n) => attempt(`user${n}@example.com`, GUESS, from(n)));
  expect(await attempt(EMAIL, PASSWORD, same)).toBe(LIMITED);
  expect(await attempt(EMAIL, PASSWORD, other)).toBe("signed in");
});

test("visitors whose address is unknown lock nobody out, and still have an account's allowance", async () => {
  await times(TRIES_PER_ADDRESS, (n) => attempt(`user${n % 3}@example.com`, GUESS, "unknown"));
  expect(await attempt(EMAIL, PASSWORD, "unknown")).toBe("signed in");
  expect(await attempt("user0@example.com", GUESS, "unknown")).toBe(LIMITED);
});

test("a success costs the address nothing, and clears the account's count", async () => {
  await times(TRIES_PER_ACCOUNT - 1, () => attempt(EMAIL, GUESS));
  await attempt(EMAIL, PASSWORD);
  expect(await app.runtime.db.passwordTry.findMany()).toMatchObject([
    { key: "address 192.0.2.1", count: TRIES_PER_ACCOUNT - 1 },
  ]);
});

test.each(["time", "a reset"])("%s lifts a lockout", async (cure) => {
  await times(TRIES_PER_ACCOUNT, () => attempt(EMAIL, GUESS));
  expect(await attempt(EMAIL, PASSWORD)).toBe(LIMITED);
  if (cure === "time")
    await app.runtime.db.passwordTry.updateMany({ data: { resetsAt: new Date(Date.now() - 1_000) } });
  else await resetPassword(app.context(), { email: EMAIL, password: PASSWORD });
  expect(await attempt(EMAIL, PASSWORD)).toBe("signed in");
});

test("the form that changes a password is under the same limit", async () => {
  const headers = new Headers({ cookie: await cookieOf(app, EMAIL) });
  const change = (currentPassword: string) =>
    changePassword(app.context({ kind: "user", label: EMAIL }), headers, { currentPassword, newPassword: PASSWORD });
  await expect(change("not the password")).rejects.toThrow("The current password is wrong.");
  await times(TRIES_PER_ACCOUNT - 1, () => attempt(EMAIL, GUESS));
  await expect(change(PASSWORD)).rejects.toThrow(LIMITED);
});

test("changing a password keeps the very session that did it, and ends the others", async () => {
  const here = new Headers({ cookie: await cookieOf(app, EMAIL) });
  const there = new Headers({ cookie: await cookieOf(app, EMAIL) });
  const passwords = { currentPassword: PASSWORD, newPassword: PASSWORD };
  await changePassword(app.context({ kind: "user", label: EMAIL }), here, passwords);
  expect(await identify(app.runtime, here)).toMatchObject({ label: EMAIL });
  expect(await identify(app.runtime, there)).toBeNull();
});

test("nobody can sign up", async () => {
  const body = { email: "self@example.com", password: PASSWORD, name: "" };
  await expect(authApi(app.runtime).signUpEmail({ body })).rejects.toThrow("not enabled");
});

test("behind HTTPS the cookies are Secure, and each installation names its own", async () => {
  const proxied = createRuntime({ ...app.runtime.settings, publicUrl: "https://hooks.example.com" });
  onTestFinished(() => proxied.close());
  const body = { email: EMAIL, password: PASSWORD };
  const cookie = (await authApi(proxied).signInEmail({ body, returnHeaders: true })).headers.get("set-cookie");
  expect(cookie).toMatch(/^__Secure-hookwell-\w{8}\.session_token=.*; HttpOnly; Secure; SameSite=Lax$/);
  expect(cookie).not.toContain((await cookieOf(app, EMAIL)).split("=")[0]);
  expect(portalCookie(proxied.settings)).toMatchObject({ secure: true, httpOnly: true });
});

test("a database that is away is not mistaken for being signed out, or for a wrong password", async () => {
  const gone = await startReceiver();
  await gone.close();
  const cutOff = createRuntime({
    ...app.runtime.settings,
    databaseUrl: `postgres://nobody@127.0.0.1:${gone.port}/none`,
  });
  onTestFinished(() => cutOff.close());
  const headers = new Headers({ cookie: await cookieOf(app, EMAIL) });
  await expect(identify(cutOff, headers)).rejects.toSatisfy(isDatabaseAway);
  await expect(signInWithPassword(cutOff, headers, { email: EMAIL, password: PASSWORD })).rejects.toSatisfy(
    isDatabaseAway,
  );
});
