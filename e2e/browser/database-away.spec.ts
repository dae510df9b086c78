import { createDatabase } from "@/e2e/support/database";
import { type DatabaseLink, startDatabaseLink } from "@/e2e/support/database-link";
import { test as base, expect, expectAccessible } from "./fixtures";
import { startInstallation } from "./installation";

/** The server reaches its database through a link, which a test can break. */
const test = base.extend<{ link: DatabaseLink }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async link({}, use) {
    const database = await createDatabase();
    const link = await startDatabaseLink(database.url);
    await use(link);
    await link.close();
    await database.drop();
  },
  async hookwell({ link }, use) {
    const installation = await startInstallation({ DATABASE_URL: link.url, HOOKWELL_SECRET: crypto.randomUUID() });
    await use(installation);
    await installation.stop();
  },
});

test("while the database is away the dashboard says so, signs nobody out, and comes back by itself", async ({
  pageAs,
  link,
}) => {
  const page = await pageAs("admin");
  await page.goto("/settings");
  await page.getByRole("button", { name: "New key" }).click();
  await page.getByLabel("Name").fill("Made after the outage");
  const away = page.getByText(/The database is out of reach/);

  link.refuse();
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("The database is out of reach");
  await expect(away.filter({ hasText: "This page may be out of date" })).toBeVisible();
  link.mend();
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByText("Copy the key now")).toBeVisible();
  await expect(away).toHaveCount(0);

  link.refuse();
  await page.goto("/settings");
  await expect(away).toBeVisible();
  await expectAccessible(page);
  link.mend();
  await expect(page.getByText("Made after the outage")).toBeVisible();
});
