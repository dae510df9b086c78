import { exec } from "node:child_process";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, expectDashboard, signIn, test } from "./fixtures";
import { addAccount } from "./installation";

const shown = (page: Page, name: string) => page.getByRole("figure", { name, exact: true }).locator("pre").innerText();
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

test("a key is shown once with a command that works, until it is revoked", async ({ pageAs, api, tenant }) => {
  const page = await pageAs("admin");
  await page.goto("/settings?env=test");
  await press(page, "New key");
  await page.getByLabel("Name").fill(`Key of ${tenant}`);
  await page.getByLabel("Tenant").fill("not a tenant");
  await page.getByRole("checkbox", { name: "webhooks:read" }).uncheck();
  await press(page, "Create key");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("tenant must be");
  await expectAccessible(page);
  await page.getByLabel("Tenant").fill(tenant);
  await press(page, "Create key");
  const key = await shown(page, "API key");
  expect(key).toMatch(/^hw_test_/);
  const { stdout } = await promisify(exec)(await shown(page, "curl command"), {
    env: { PATH: process.env.PATH, NODE_ENV: "production" },
  });
  expect(JSON.parse(stdout)).toMatchObject({ type: "hello.world", tenant });
  expect((await api("GET", "/v1/webhook-deliveries", undefined, { key })).status).toBe(403);

  await page.reload();
  expect(await page.content()).not.toContain(key);
  await expectAccessible(page);
  await press(page, `Revoke Key of ${tenant}`);
  await press(page, "Revoke key");
  await expect(page.getByRole("row").filter({ hasText: tenant })).toContainText("Revoked");
  await expect.poll(async () => (await api("GET", "/v1/events", undefined, { key })).status).toBe(401);

  await page.getByRole("tab", { name: "Audit log" }).click();
  await page.getByRole("searchbox", { name: "Tenant" }).fill(tenant);
  await expect(page.getByRole("row")).toHaveText([/What/, /Key revoked.*admin-/, /Key created/]);
  await page.getByText("Key created").click();
  await expect(page.getByRole("dialog")).toContainText("events:write");
  await expectAccessible(page);
});

test("an invited colleague joins, gets another role and a new password, and is removed", async ({
  pageAs,
  page: colleague,
  tenant,
}) => {
  const email = `${tenant}@example.com`;
  const admin = await pageAs("admin");
  await admin.goto("/settings?tab=users");
  await press(admin, "Invite");
  await admin.getByLabel("Email").fill(email);
  await press(admin, "Create invitation");
  await colleague.goto(await shown(admin, "invitation link"));
  await admin.keyboard.press("Escape");
  await expect(admin.getByRole("region", { name: "Open invitations" })).toContainText(email);
  await expectAccessible(admin);

  await expectAccessible(colleague);
  await colleague.getByLabel("Password").fill("the first password");
  await press(colleague, "Create account");
  await expectDashboard(colleague);
  await colleague.goto("/settings?tab=portal");
  await expect(colleague.getByText("This needs the operator role. Yours is support.")).toBeVisible();

  await admin.getByLabel(`Role of ${email}`).selectOption("operator");
  await press(admin, "Change role");
  await expect(admin.getByText(`${email} now has the operator role`)).toBeVisible();
  await colleague.reload();
  await expect(colleague.getByRole("heading", { name: "Tenant portal" })).toBeVisible();
  await expectAccessible(colleague);

  await press(admin, `Manage ${email}`);
  await admin.getByRole("menuitem", { name: "Make a password reset link" }).click();
  await colleague.goto(await shown(admin, "reset link"));
  await colleague.getByLabel("Password").fill("the second password");
  await press(colleague, "Save password");
  await expectDashboard(colleague);

  await admin.keyboard.press("Escape");
  await press(admin, `Manage ${email}`);
  await admin.getByRole("menuitem", { name: "Remove" }).click();
  await press(admin, "Remove user");
  await expect(colleague.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("changing a password keeps this session and ends the others", async ({ newPage, hookwell }) => {
  const account = await addAccount(hookwell, "support");
  const [here, there] = [await newPage(), await newPage()];
  for (const page of [here, there]) {
    await page.goto("/login");
    await signIn(page, account);
    await expectDashboard(page);
  }
  await here.goto("/settings");
  await expectAccessible(here);
  await here.getByLabel("Current password").fill(account.password);
  await here.getByLabel("New password").fill("the second password");
  await press(here, "Change password");
  await expect(here.getByText("Your password is changed")).toBeVisible();
  expect((await here.request.get("/api/read/overview")).status()).toBe(200);
  await expect(there.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await signIn(there, { ...account, password: "the second password" });
  await expectDashboard(there);
});

test("an alert destination is set up, tested and removed", async ({ pageAs, receiver, api, tenant }) => {
  const chat = await receiver();
  const page = await pageAs("admin");
  await page.goto("/settings?tab=alerts");
  await press(page, "Add destination");
  await page.getByLabel("URL").fill(chat.url);
  await page.getByLabel("Name").fill(tenant);
  await press(page, "Save destination");
  await expect(page.getByText("Destination added")).toBeVisible();
  await page.keyboard.press("Escape");

  const row = page.getByRole("listitem").filter({ hasText: tenant });
  await row.getByRole("button", { name: "Send a test" }).click();
  await expect(row).toContainText("The receiver accepted the ping");
  await expectAccessible(page);
  await api("POST", "/v1/events", { tenant: "_system", type: "endpoint.failing", data: { tenant } });
  await expect
    .poll(() => chat.requests.map(({ body }) => JSON.parse(body.toString())))
    .toEqual([{ text: expect.stringContaining("ping") }, { text: expect.stringContaining("endpoint.failing") }]);

  await row.getByRole("button", { name: "Remove" }).click();
  await press(page, "Remove destination");
  await expect(row).toHaveCount(0);
});

test("the API reference has every operation, with an example that the server takes", async ({ pageAs, api }) => {
  const page = await pageAs("support");
  await page.goto("/docs");
  const { paths } = (await api("GET", "/v1/openapi.json")).body;
  const summaries = Object.values<object>(paths).flatMap((item) => Object.values(item).map(({ summary }) => summary));
  expect(await page.getByRole("heading", { level: 3 }).allInnerTexts()).toEqual(expect.arrayContaining(summaries));
  await expect(page.locator("#publishEvent")).toContainText("events:write");

  const example = await shown(page, "example: Publish an event");
  expect((await api("POST", "/v1/events", /--data-raw '(.*)'/.exec(example)?.[1])).status).toBe(202);
  await expectAccessible(page);
});
