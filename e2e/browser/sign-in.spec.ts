import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { TRIES_PER_ACCOUNT } from "@/lib/auth/password-tries";
import { expect, expectAccessible, expectDashboard, signIn, test } from "./fixtures";
import { addAccount, startInstallation } from "./installation";

test("signing in leads to the page that was asked for, and signing out ends the session", async ({
  page,
  hookwell,
}) => {
  const account = await addAccount(hookwell, "support");
  await page.goto("/deliveries?status=failed&env=test");
  await signIn(page, { ...account, password: "not the password" });
  await expect(page.getByText("The email address or the password is wrong.")).toBeVisible();
  await expect(page.getByLabel("Email")).toHaveValue(account.email);
  await expectAccessible(page);
  await signIn(page, account);
  await expect(page).toHaveURL("/deliveries?status=failed&env=test");

  const cookies = await page.context().cookies();
  expect(cookies).toMatchObject([{ httpOnly: true, sameSite: "Lax" }]);
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/login");
  await page.context().addCookies(cookies);
  expect((await page.request.get("/api/read/overview")).status()).toBe(401);
});

test("wrong passwords lock the account for a while", async ({ page, hookwell }) => {
  const account = await addAccount(hookwell, "support");
  await page.goto("/login");
  for (let tries = 0; tries < TRIES_PER_ACCOUNT; tries++) {
    await signIn(page, { ...account, password: "not the password" });
    await expect(page.getByLabel("Password")).toHaveValue("");
  }
  await signIn(page, account);
  await expect(page.getByText(/Too many wrong passwords\. Try again in 1\d minutes\./)).toBeVisible();
  expect(await page.context().cookies()).toEqual([]);
  // Every test of this server comes from the same address.
  await hookwell.db.passwordTry.deleteMany();
});

test("signing in works under the name localhost too, and never leads to another site", async ({ page, hookwell }) => {
  const origin = hookwell.url.replace("127.0.0.1", "localhost");
  await page.goto(`${origin}/login?next=//${new URL(hookwell.url).host}/docs`);
  await signIn(page, await addAccount(hookwell, "support"));
  await expect(page).toHaveURL(`${origin}/`);
  await expectDashboard(page);
});

test("an action sent from another origin is refused, even with a good password", async ({
  page,
  hookwell,
  receiver,
}) => {
  const account = await addAccount(hookwell, "support");
  await page.goto("/login");
  const [sent] = await Promise.all([
    page.waitForRequest((sending) => sending.method() === "POST"),
    signIn(page, account),
  ]);
  await expectDashboard(page);
  const repeatFrom = (origin: string) =>
    fetch(sent.url(), {
      method: "POST",
      redirect: "manual",
      headers: { ...sent.headers(), origin },
      body: sent.postData(),
    });
  expect((await repeatFrom((await receiver()).url)).headers.getSetCookie()).toEqual([]);
  expect((await repeatFrom(hookwell.url)).headers.getSetCookie()).toHaveLength(1);
});

test("a page cannot reach another origin", async ({ browser, hookwell, receiver }) => {
  const elsewhere = await receiver();
  // Not one of the fixtures' pages, which take a breach of the policy for a fault.
  const page = await browser.newPage();
  await page.goto(`${hookwell.url}/login`);
  const outcome = await page.evaluate(
    (url) =>
      fetch(url, { mode: "no-cors" }).then(
        () => "sent",
        () => "refused",
      ),
    elsewhere.url,
  );
  expect([outcome, elsewhere.requests]).toEqual(["refused", []]);
  await page.close();
});

test("behind a proxy the printed link creates the first admin, beside another installation's session", async ({
  pageAs,
}) => {
  let upstream = "";
  const proxy = createServer((incoming, response) => {
    const headers = { ...incoming.headers, host: new URL(upstream).host };
    const onward = request(upstream + incoming.url, { method: incoming.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward.on("error", () => response.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const publicUrl = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const second = await startInstallation({ HOOKWELL_PUBLIC_URL: publicUrl });
  upstream = second.url;
  try {
    const page = await pageAs("support");
    await page.goto(`${publicUrl}/`);
    await expect(page.getByRole("heading", { name: "Nobody has an account yet" })).toBeVisible();
    await page.goto(second.setupUrl ?? "");
    await expectAccessible(page);
    await page.getByLabel("Email").fill("first@example.com");
    await page.getByLabel("Password").fill("a long enough password");
    await page.getByRole("button", { name: "Create account" }).click();
    await expect(page).toHaveURL(`${publicUrl}/`);
    await expect(page.getByRole("button", { name: "Account" })).toContainText("first@example.com");

    await page.goto(second.setupUrl ?? "");
    await expect(page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
    await page.goto("/");
    await expect(page.getByRole("button", { name: "Account" })).toContainText("support-");
  } finally {
    proxy.close().closeAllConnections();
    await second.stop();
  }
});
