import { exec } from "node:child_process";
import { promisify } from "node:util";
import { expect, expectAccessible, test } from "./fixtures";
import { copyWith } from "./screen";
import { verifies } from "./traffic";

test.use({ ownServer: {} });

test("first delivery in a minute, from an empty installation", async ({ page, hookwell, receiver }) => {
  let secret = "";
  const target = await receiver((request) => (verifies(secret, request) ? 200 : 401));

  await page.goto(hookwell.setupUrl ?? "");
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill("a long enough password");
  await page.getByRole("button", { name: "Create account" }).click();
  await expect(page.getByRole("heading", { name: "Your first delivery" })).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("URL").fill("not a url");
  await page.getByRole("button", { name: "Add endpoint" }).click();
  await expect(page.getByText("url must start with https:// or http://")).toBeVisible();
  await page.getByLabel("URL").fill(`${target.url}/hooks`);
  await page.getByRole("button", { name: "Add endpoint" }).click();

  await page.getByRole("button", { name: "Send a ping" }).click();
  await expect(page.getByText("The signature or credentials were rejected")).toBeVisible();
  secret = await copyWith(page, "Copy secret");
  await page.getByRole("button", { name: "Send a ping" }).click();
  await expect(page.getByText("The receiver accepted the ping")).toBeVisible();

  await page.getByRole("button", { name: "Create an API key" }).click();
  const command = await copyWith(page, "Copy curl command");
  expect(command).toContain(`${hookwell.url}/v1/events`);
  await expect(page.getByText("Waiting for the first event")).toBeVisible();
  const published = JSON.parse((await promisify(exec)(command)).stdout);

  await expect(page.getByText("Your first event was delivered")).toBeVisible();
  const deliveries = target.requests.filter(({ headers }) => headers["webhook-id"] === published.id);
  expect(deliveries.map((request) => verifies(secret, request))).toEqual([true]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Go to the overview" }).click();
  await expect(page.getByRole("heading", { name: "Deliveries are getting through" })).toBeVisible();
});
