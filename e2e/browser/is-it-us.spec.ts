import { addEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { publishAndWait } from "./traffic";

test.use({ ownServer: {} });

const TENANTS = ["acme", "globex", "initech", "umbrella"];

test("the overview tells one customer's failures from everybody's", async ({ pageAs, api, receiver }) => {
  let down = ["globex"];
  const target = await receiver(({ path }) => (down.includes(path.slice(1)) ? 503 : 200));
  for (const tenant of TENANTS) {
    await addEndpoint(api, { url: `${target.url}/${tenant}`, tenant, description: `${tenant} shop`, ...NO_RETRIES });
    await publishAndWait(api, tenant);
  }

  const page = await pageAs("support");
  await page.goto("/");
  const verdict = page.getByRole("region", { name: "Verdict" });
  await expect(verdict).toContainText("Not us: failures are confined to 1 customer");
  await expect(verdict).toContainText("globex");
  await expect(page.getByText("Keeping up", { exact: true })).toBeVisible();
  await expect(page.getByText("1 of 4 attempts failed")).toBeVisible();
  await expect(page.getByRole("region", { name: "Needs attention" }).getByRole("listitem")).toHaveText([/globex shop/]);
  await expectAccessible(page);

  down = TENANTS;
  for (const tenant of TENANTS) await publishAndWait(api, tenant);
  await expect(verdict).toContainText("Likely us");

  const failure = page.getByRole("region", { name: "Common failures" }).getByRole("link");
  await expect(failure).toContainText("Check that it runs and that the proxy can reach it");
  await failure.click();
  await expect(page).toHaveURL(/\/deliveries\?cause=gateway_error/);
  await expect(page.getByRole("row").filter({ hasText: "503" })).toHaveCount(5);
});
