import { readdirSync } from "node:fs";
import type { CallApi } from "@/e2e/support/api";
import { addEndpoint, NO_RETRIES, publishOne } from "@/e2e/support/calls";
import { expect, expectAccessible, expectDashboard, test } from "./fixtures";

/** Only ever saved: an address needs no lookup, and it is subscribed to a type that nobody publishes. */
const PUBLIC_URL = "https://93.184.216.34/hooks";

/** An endpoint that the sender made for a tenant, with one failed delivery. */
async function failOnce(api: CallApi, tenant: string, url: string, key?: string) {
  const description = `Orders of ${tenant}${key ? " in test" : ""}`;
  const { id: endpoint } = await addEndpoint(api, { tenant, url, description, ...NO_RETRIES }, { key });
  const { id: event } = await publishOne(api, { tenant, type: "order.paid", data: { description } }, { key });
  const failed = async () =>
    (await api("GET", `/v1/webhook-deliveries?status=failed&eventId=${event}`, undefined, { key })).body.data;
  await expect.poll(failed).toHaveLength(1);
  return { description, endpoint, event, delivery: (await failed())[0].id };
}

test("a tenant opens a link, adds an endpoint, and diagnoses and replays a failure", async ({
  page,
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  let status = 404;
  const orders = await receiver(() => status);
  const { description, event } = await failOnce(api, tenant, orders.url);

  const operator = await pageAs("operator");
  await operator.goto("/settings?tab=portal");
  await operator.getByRole("textbox", { name: "Tenant" }).fill(tenant);
  await operator.getByRole("button", { name: "Make portal link" }).click();
  const link = await operator.getByRole("figure", { name: "portal link" }).locator("pre").innerText();

  await page.goto(link);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Open the portal" }).click();
  await expectDashboard(page);
  await expect(page.getByRole("link", { name: "Settings" })).toHaveCount(0);

  await page.goto("/endpoints/new");
  await page.getByLabel("Event types").fill("never.published");
  await page.getByLabel("URL", { exact: true }).fill(orders.url);
  await page.getByRole("button", { name: "Add endpoint" }).click();
  await expect(page.getByRole("alert").filter({ hasText: "Not saved" })).toContainText("public");
  await page.getByLabel("URL", { exact: true }).fill(PUBLIC_URL);
  await page.getByRole("button", { name: "Add endpoint" }).click();
  await expect(page.getByRole("figure", { name: "secret" })).toContainText("whsec_");
  expect((await api("GET", `/v1/webhooks?tenant=${tenant}`)).body.data).toMatchObject([
    { url: PUBLIC_URL, eventTypes: ["never.published"] },
    { description },
  ]);

  await page.goto("/endpoints");
  await page.getByRole("link", { name: description }).click();
  await expect(page.getByRole("region", { name: "Diagnosis" })).toContainText("404");
  status = 200;
  await page.getByRole("row").filter({ hasText: "order.paid" }).press("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Replay", exact: true }).dblclick();
  await expect(page.getByText("Replay queued").first()).toBeVisible();
  await expect
    .poll(async () => (await api("GET", `/v1/webhook-deliveries?eventId=${event}`)).body.data)
    .toMatchObject([{ status: "succeeded", replayed: true }, { status: "failed" }]);
  expect((await api("GET", `/v1/audit-log?tenant=${tenant}&action=delivery.replayed`)).body.data).toMatchObject([
    { actor: { kind: "portal" } },
  ]);
});

test("a tenant is told, before it saves a new URL, which hidden values stay behind", async ({
  portalOf,
  api,
  tenant,
}) => {
  const fields = {
    url: `${PUBLIC_URL}?key=abc`,
    headers: { "X-Token": "opensesame" },
    eventTypes: ["never.published"],
  };
  const { id } = await addEndpoint(api, { tenant, ...fields });
  const page = await portalOf(tenant);
  const [url, save] = [page.getByLabel("URL", { exact: true }), page.getByRole("button", { name: "Save changes" })];
  const notice = page.getByRole("status").filter({ hasText: "Hidden values do not move to a new URL" });
  const storedUrl = async () => (await api("GET", `/v1/webhooks/${id}/secret`)).body.url;

  await page.goto(`/endpoints/${id}/edit`);
  await expect(notice).toHaveCount(0);
  await url.fill(`${PUBLIC_URL}/new?key=****`);
  await expect(notice).toContainText("Replace each **** in the URL");
  await expect(notice).toContainText("enter X-Token again, or remove it");
  await save.click();
  await expect(page.getByText("The new URL needs X-Token entered again or removed.")).toBeVisible();
  await expectAccessible(page);

  await url.fill(`${PUBLIC_URL}/new?key=mine`);
  await page.getByLabel("Header 1 value").fill("mine");
  await expect(notice).toHaveCount(0);
  await save.click();
  await expect.poll(storedUrl).toBe(`${PUBLIC_URL}/new?key=mine`);

  await page.goto(`/endpoints/${id}/edit`);
  await url.fill(`${PUBLIC_URL}/newer?key=****`);
  await save.click();
  await expect.poll(storedUrl).toBe(`${PUBLIC_URL}/newer?key=mine`);
});

test("staff are told that headers go to a URL that the tenant chose", async ({ pageAs, api, tenant }) => {
  const fields = { tenant, url: PUBLIC_URL, eventTypes: ["never.published"] };
  const { key } = (await api("POST", "/v1/api-keys", { name: tenant, tenant, scopes: ["endpoints:write"] })).body;
  const [staffs, tenants] = [await addEndpoint(api, fields), await addEndpoint(api, fields, { key })];
  const page = await pageAs("operator");
  const [url, headers] = [page.getByLabel("URL", { exact: true }), page.getByRole("group", { name: "Custom headers" })];
  const notice = "The tenant chose this URL";

  await page.goto(`/endpoints/${staffs.id}/edit`);
  await expect(headers).not.toContainText(notice);
  await page.goto(`/endpoints/${tenants.id}/edit`);
  await expect(headers).toContainText(notice);
  await expectAccessible(page);
  await url.fill(`${PUBLIC_URL}/new`);
  await expect(headers).toContainText(notice);
  await url.fill("https://example.com/hooks");
  await expect(headers).not.toContainText(notice);
});

test("a redirect's URL is not one click away for a tenant, if hidden values would go with it", async ({
  portalOf,
  api,
  tenant,
  receiver,
}) => {
  const { url } = await receiver((_request, response) => void response.writeHead(308, { location: "/in/" }).end());
  const { endpoint } = await failOnce(api, tenant, `${url}/in`);
  await api("PATCH", `/v1/webhooks/${endpoint}`, { headers: { "X-Token": "opensesame" } });
  const page = await portalOf(tenant);
  await page.goto(`/endpoints/${endpoint}`);
  const button = page.getByRole("button", { name: "Use this URL" });
  await expect(button).toBeDisabled();
  await button.focus();
  await expect(page.getByRole("tooltip")).toContainText("Hidden values do not move to a new URL");
});

/** Every page of the dashboard, with the given ids in it. */
function everyPage(ids: { endpoint: string; event: string; delivery: string }): string[] {
  const byFolder: Record<string, string> = { endpoints: ids.endpoint, events: ids.event, deliveries: ids.delivery };
  return readdirSync(new URL("../../app/(dashboard)", import.meta.url), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith("page.tsx"))
    .map((file) => `/${file.replace(/\/?page\.tsx$/, "")}`)
    .map((path) => path.replace("[id]", byFolder[path.split("/")[1] ?? ""] ?? ""));
}

test("no page or export shows a tenant anything of another tenant or environment", async ({
  portalOf,
  api,
  tenant,
  receiver,
}) => {
  const { url } = await receiver(() => 500);
  const scopes = ["endpoints:write", "events:write", "webhooks:read"];
  const { key } = (await api("POST", "/v1/api-keys", { name: tenant, environment: "test", scopes })).body;
  const own = await failOnce(api, tenant, url);
  const strangers = [await failOnce(api, `not-${tenant}`, url), await failOnce(api, tenant, url, key)];
  const page = await portalOf(tenant);
  const fetched = async (path: string) => (await page.request.get(path)).text();

  for (const [place, stranger] of strangers.entries()) {
    for (const path of [...everyPage(stranger), "/api/export/deliveries"]) {
      const text = await fetched(path + (place === 0 ? "" : "?env=test"));
      expect(
        Object.values(stranger).filter((known) => !path.includes(known) && text.includes(known)),
        path,
      ).toEqual([]);
    }
  }
  expect(await fetched("/endpoints?env=test")).toContain(own.description);
  expect(await fetched(`/events/${own.event}`)).toContain(own.description);
  expect(await fetched("/api/export/deliveries")).toContain(own.delivery);
  expect((await page.request.get("/v1/webhooks")).status()).toBe(401);
});

test("every page sends someone who is signed out to sign in, and tells them nothing", async ({
  page,
  api,
  tenant,
  receiver,
}) => {
  const { description, ...ids } = await failOnce(api, tenant, (await receiver(() => 500)).url);
  for (const path of everyPage(ids)) {
    const response = await page.request.get(path, { maxRedirects: 0 });
    expect(response.headers().location, path).toBe(path === "/" ? "/login" : `/login?next=${encodeURIComponent(path)}`);
    expect(await response.text()).not.toContain(description);
  }
});

test("a preview does not spend a link, opening it does, and so does an hour", async ({
  newPage,
  api,
  hookwell,
  tenant,
}) => {
  const link = async () => (await api("POST", `/v1/tenants/${tenant}/portal-link`)).body.url;
  const [first, second, url] = [await newPage(), await newPage(), await link()];
  await first.goto(url);
  await second.goto(url);
  await first.getByRole("button", { name: "Open the portal" }).click();
  await expectDashboard(first);
  await second.getByRole("button", { name: "Open the portal" }).click();
  await expect(second.getByText("This link has expired or was already used.")).toBeVisible();

  const late = await link();
  await hookwell.db.pass.updateMany({ where: { subject: tenant }, data: { expiresAt: new Date(Date.now() - 1) } });
  await second.goto(late);
  await expect(second.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
  await expectAccessible(second);
  await expect(first.getByText("Your portal session has ended")).toBeVisible();
});

test("staff who try a link see the portal, and are themselves again on leaving it", async ({ pageAs, api, tenant }) => {
  const page = await pageAs("admin");
  await page.goto((await api("POST", `/v1/tenants/${tenant}/portal-link`)).body.url);
  await page.getByRole("button", { name: "Open the portal" }).click();
  await page.getByRole("button", { name: new RegExp(`Account.*${tenant}`) }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.getByRole("link", { name: /Continue as admin-/ }).click();
  await expect(page.getByRole("link", { name: "Settings" })).toBeVisible();
});

test("a tab that still shows one tenant's portal does not act in the next one's", async ({ portalOf, api, tenant }) => {
  const stale = await portalOf(tenant);
  await stale.goto("/endpoints/new");
  const fresh = await stale.context().newPage();
  await fresh.goto((await api("POST", `/v1/tenants/next-${tenant}/portal-link`)).body.url);
  await fresh.getByRole("button", { name: "Open the portal" }).click();
  await expectDashboard(fresh);

  await stale.getByLabel("Event types").fill("never.published");
  await stale.getByLabel("URL", { exact: true }).fill(PUBLIC_URL);
  await stale.getByRole("button", { name: "Add endpoint" }).click();
  await expect(stale.getByLabel("Tenant")).toHaveValue(`next-${tenant}`);
  expect((await api("GET", `/v1/webhooks?tenant=next-${tenant}`)).body.data).toEqual([]);
});
