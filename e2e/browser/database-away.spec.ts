import { connect } from "node:net";
import { pipeline } from "node:stream";
import { createDatabase } from "@/e2e/support/database";
import { startRawReceiver } from "@/e2e/support/receiver";
import { test as base, expect, expectAccessible } from "./fixtures";
import { startInstallation } from "./installation";

/** The server reaches its database through a relay, which a test can cut. */
const test = base.extend<{ relay: { url: string; setCut(cut: boolean): void } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async relay({}, use) {
    const database = await createDatabase();
    const { hostname, port } = new URL(database.url);
    let isCut = false;
    const relay = await startRawReceiver((socket) =>
      isCut ? socket.destroy() : pipeline(socket, connect(Number(port || 5432), hostname), socket, () => {}),
    );
    await use({
      url: Object.assign(new URL(database.url), { host: `127.0.0.1:${relay.port}` }).href,
      setCut(cut) {
        isCut = cut;
        if (cut) for (const socket of relay.sockets) socket.destroy();
      },
    });
    await relay.close();
    await database.drop();
  },
  async hookwell({ relay }, use) {
    const installation = await startInstallation({ DATABASE_URL: relay.url, HOOKWELL_SECRET: crypto.randomUUID() });
    await use(installation);
    await installation.stop();
  },
});

test("while the database is away the dashboard says so, signs nobody out, and comes back by itself", async ({
  pageAs,
  relay,
}) => {
  const page = await pageAs("admin");
  await page.goto("/settings");
  await page.getByRole("button", { name: "New key" }).click();
  await page.getByLabel("Name").fill("Made after the outage");
  const away = page.getByText(/The database is out of reach/);

  relay.setCut(true);
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("The database is out of reach");
  await expect(away.filter({ hasText: "This page may be out of date" })).toBeVisible();
  relay.setCut(false);
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByText("Copy the key now")).toBeVisible();
  await expect(away).toHaveCount(0);

  relay.setCut(true);
  await page.goto("/settings");
  await expect(away).toBeVisible();
  await expectAccessible(page);
  relay.setCut(false);
  await expect(page.getByText("Made after the outage")).toBeVisible();
});
