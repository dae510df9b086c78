import { randomBytes } from "node:crypto";
import AxeBuilder from "@axe-core/playwright";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import type { CallApi } from "@/e2e/support/api";
import type { Env } from "@/e2e/support/process";
import { type Receiver, type ReceiverHandler, startReceiver } from "@/e2e/support/receiver";
import type { Role } from "@/lib/schemas/actor";
import { type Account, addAccount, type Installation, startInstallation } from "./installation";

export { expect };

interface TestFixtures {
  /** With `test.use({ ownServer: {} })`, each test gets an empty installation, with these settings. */
  ownServer: Env | null;
  hookwell: Installation;
  /** Calls the API with the root key. */
  api: CallApi;
  /** A tenant that no other test uses. */
  tenant: string;
  /** A signed-out page in a browser profile of its own. */
  newPage(): Promise<Page>;
  pageAs(role: Role): Promise<Page>;
  /** A page in a tenant's portal. The link is made with `key`, or else the root key. */
  portalOf(tenant: string, key?: string): Promise<Page>;
  receiver(handler?: ReceiverHandler): Promise<Receiver>;
}

const cookiesByAccount = new Map<string, Awaited<ReturnType<BrowserContext["cookies"]>>>();

export async function signIn(page: Page, { email, password }: Account): Promise<void> {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

export async function expectDashboard(page: Page): Promise<void> {
  await expect(page.getByRole("link", { name: "Deliveries", exact: true }).first()).toBeVisible();
}

/** Runs axe on the page as it stands, in the light theme and in the dark. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    expect(found, `axe, ${colorScheme}, at ${page.url()}`).toEqual([]);
  }
}

/** A click before React has taken over the page would be lost. Next adds its announcer once it has. */
function waitingForHydration(page: Page): Page {
  for (const method of ["goto", "reload"] as const) {
    const navigate = page[method].bind(page) as (...args: unknown[]) => ReturnType<Page["reload"]>;
    page[method] = async (...args: unknown[]) => {
      const response = await navigate(...args);
      await page.locator("next-route-announcer").waitFor({ state: "attached" });
      return response;
    };
  }
  return page;
}

export const test = base.extend<TestFixtures, { shared: () => Promise<Installation> }>({
  ownServer: [null, { option: true }],
  shared: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      let started: Promise<Installation> | undefined;
      await use(() => (started ??= startInstallation()));
      await (await started)?.stop();
    },
    { scope: "worker" },
  ],
  async hookwell({ ownServer, shared }, use) {
    const installation = await (ownServer ? startInstallation(ownServer) : shared());
    await use(installation);
    if (ownServer) await installation.stop();
  },
  api: ({ hookwell }, use) => use(hookwell.api),
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  tenant: ({}, use) => use(`shop-${randomBytes(4).toString("hex")}`),

  /** Also fails the test on an uncaught error in a page, or on a request or script that breaks the security policy. */
  async newPage({ browser, hookwell, viewport }, use) {
    const contexts: BrowserContext[] = [];
    const faults: string[] = [];
    await use(async () => {
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = await browser.newContext({
        baseURL: hookwell.url,
        viewport,
        permissions,
        reducedMotion: "reduce",
      });
      contexts.push(context);
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
      return waitingForHydration(await context.newPage());
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults, "faults in the browser").toEqual([]);
  },
  page: async ({ newPage }, use) => use(await newPage()),
  pageAs: ({ hookwell, newPage }, use) =>
    use(async (role) => {
      const page = await newPage();
      const account = `${role} at ${hookwell.rootKey}`;
      if (!cookiesByAccount.has(account)) {
        const credentials = await addAccount(hookwell, role);
        await page.goto("/login");
        await signIn(page, credentials);
        await expectDashboard(page);
        cookiesByAccount.set(account, await page.context().cookies());
      }
      await page.context().addCookies(cookiesByAccount.get(account) ?? []);
      return page;
    }),
  portalOf: ({ api, newPage }, use) =>
    use(async (tenant, key) => {
      const page = await newPage();
      await page.goto((await api("POST", `/v1/tenants/${tenant}/portal-link`, undefined, { key })).body.url);
      await page.getByRole("button", { name: "Open the portal" }).click();
      await expectDashboard(page);
      return page;
    }),
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  async receiver({}, use) {
    const started: Receiver[] = [];
    await use(async (handler) => {
      const receiver = await startReceiver(handler);
      started.push(receiver);
      return receiver;
    });
    await Promise.all(started.map((receiver) => receiver.close()));
  },
});
