import { addEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { publishAndWait } from "./traffic";

test("endpoints are filtered, pinged, disabled and enabled in place", async ({ pageAs, api, tenant, receiver }) => {
  const { url } = await receiver(({ path }) => (path === "/broken" ? 500 : 200));
  const { id } = await addEndpoint(api, { url: `${url}/broken`, tenant, description: "Ledger", ...NO_RETRIES });
  await addEndpoint(api, { url: `${url}/fine`, tenant, description: "Storefront" });
  await publishAndWait(api, tenant);

  const page = await pageAs("support");
  await page.goto(`/endpoints?tenant=${tenant}`);
  const rows = page.getByRole("table", { name: "Endpoints" }).locator("tbody tr");
  await expect(rows).toHaveText([/Storefront.*Healthy.*100%/, /Ledger.*Failing.*\D0%/]);
  await expectAccessible(page);

  await page.getByRole("radio", { name: "Failing 1" }).click();
  await expect(page).toHaveURL(/health=failing/);
  await expect(rows).toHaveText([/Ledger/]);
  await rows.getByRole("button", { name: "Ping" }).click();
  await expect(page.getByRole("dialog", { name: "Ping result" })).toContainText("The receiver failed with an error");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.getByRole("radio", { name: "All 2" }).click();
  await page.getByLabel("Search endpoints").fill("ledg");
  await expect(page.getByRole("radio", { name: "All 1" })).toBeVisible();
  await rows.getByRole("button", { name: "Disable" }).click();
  await page.getByRole("button", { name: "Disable endpoint" }).click();
  await expect(rows).toHaveText([/Disabled/]);
  await rows.getByRole("button", { name: "Enable" }).dblclick();
  await expect(rows.getByRole("button", { name: "Disable" })).toBeVisible();
  expect((await api("GET", `/v1/webhooks/${id}`)).body.status).toBe("enabled");

  await page.getByLabel("Search endpoints").fill("no such thing");
  await expect(page.getByText("No endpoints match")).toBeVisible();
});

test("a long list is paged, and walked by keyboard", async ({ pageAs, api, tenant, receiver }) => {
  const { url } = await receiver();
  for (let number = 1; number <= 52; number++) await addEndpoint(api, { url, tenant, description: `Shop ${number}` });

  const page = await pageAs("support");
  await page.goto(`/endpoints?tenant=${tenant}`);
  await expect(page.getByText("50 of 52 endpoints")).toBeVisible();
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByText("2 of 52 endpoints")).toBeVisible();
  await page.getByRole("row", { name: /Shop 2 / }).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Shop 1");
});

test("a list that could not be loaded says so, and recovers", async ({ pageAs, api, tenant, receiver }) => {
  await addEndpoint(api, { url: (await receiver()).url, tenant, description: "Ledger" });
  const page = await pageAs("support");
  await page.goto("/endpoints");
  await page.route("**/api/read/**", (route) => route.abort());
  await page.getByLabel("Search endpoints").fill(tenant);
  await expect(page.getByText("Could not load endpoints")).toBeVisible();
  await expect(page.getByText("This page may be out of date")).toBeVisible();
  await expectAccessible(page);

  await page.unrouteAll();
  await expect(page.getByRole("link", { name: "Ledger" })).toBeVisible();
  await expect(page.getByText("This page may be out of date")).toBeHidden();
});
