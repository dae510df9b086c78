import { addEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { publishAndWait } from "./traffic";

test("the environment lives in the URL, and links keep it", async ({ pageAs, api, tenant, receiver }) => {
  const { url } = await receiver();
  await addEndpoint(api, { url, tenant, description: "The live one" });
  const page = await pageAs("operator");
  await page.goto("/endpoints");
  await page.getByRole("radio", { name: "Test" }).click();
  await expect(page.getByText("Test environment")).toBeVisible();

  await page.getByRole("link", { name: "Add endpoint" }).first().click();
  await page.getByLabel("URL", { exact: true }).fill(url);
  await page.getByLabel("Description").fill("The test one");
  await page.getByLabel("Tenant").fill(tenant);
  await page.getByRole("button", { name: "Add endpoint" }).click();
  await page.getByRole("link", { name: "Open the endpoint" }).click();
  await page.getByRole("link", { name: tenant }).click();
  await expect(page).toHaveURL(`/endpoints?tenant=${tenant}&env=test`);
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["The test one"]);
  await expectAccessible(page);
});

test("a chosen theme outlasts a reload", async ({ pageAs }) => {
  const page = await pageAs("support");
  await page.goto("/endpoints");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  const dark = await background();
  expect(dark).not.toBe(light);
  await page.reload();
  expect(await background()).toBe(dark);
});

test("an unknown address says so", async ({ pageAs }) => {
  const page = await pageAs("support");
  expect((await page.goto("/nowhere"))?.status()).toBe(404);
  await expect(page.getByRole("link", { name: "Go to the overview" })).toBeVisible();
  await expectAccessible(page);
});

test("screens fit a phone, with long URLs, and ask no other origin", async ({
  pageAs,
  api,
  tenant,
  receiver,
  hookwell,
}) => {
  const url = `${(await receiver(() => 500)).url}/${"segment/".repeat(100)}`;
  const { id } = await addEndpoint(api, { url, tenant, description: "W".repeat(200), ...NO_RETRIES });
  await publishAndWait(api, tenant);

  const page = await pageAs("operator");
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.setViewportSize({ width: 390, height: 844 });
  const tabs = ["", "?tab=settings", "?tab=secret", "/edit"].map((tab) => `/endpoints/${id}${tab}`);
  for (const path of ["/", `/endpoints?tenant=${tenant}`, ...tabs]) {
    await page.goto(path);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(390);
    await expectAccessible(page);
  }
  expect([...origins]).toEqual([hookwell.url]);
});
