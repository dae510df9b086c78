import { readFile } from "node:fs/promises";
import { addEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { rowsOf } from "./screen";
import { attempted, publish } from "./traffic";

test("a failed delivery says why, and a double click replays it once", async ({ pageAs, api, tenant, receiver }) => {
  let status = 503;
  const shop = await receiver((_, response) => void response.writeHead(status).end(`answered ${status}`));
  await addEndpoint(api, { tenant, url: shop.url, ...NO_RETRIES });
  const eventId = await publish(api, tenant);
  const [original] = await attempted(api, tenant, 1);

  const page = await pageAs("support");
  await page.goto(`/deliveries?tenant=${tenant}`);
  const row = rowsOf(page, "Deliveries");
  await expect(row.getByRole("cell")).toContainText(["Failed", "order.paid", tenant, "503", /\d m?s$/, /^1$/]);
  await expectAccessible(page);

  await row.getByText("Failed").click();
  const drawer = page.getByRole("dialog");
  await expect(drawer.getByRole("list", { name: "Attempts" })).toContainText(
    /How to fix it.*Wait.*answered 503.*127\.0\.0\.1/s,
  );
  await expectAccessible(page);

  status = 200;
  await drawer.getByRole("button", { name: "Replay" }).dblclick();
  await expect(page.getByText("Replay queued")).toBeVisible();
  const replays = drawer.getByRole("list", { name: "Replays" }).getByRole("listitem");
  await expect(replays).toContainText(["Succeeded"]);
  await replays.getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Delivery of order.paid");
  await expect(page.getByRole("link", { name: original?.id })).toBeVisible();
  await expectAccessible(page);

  await attempted(api, tenant, 2);
  expect(shop.requests.map(({ headers }) => [headers["webhook-id"], headers["webhook-replayed"]])).toEqual([
    [eventId, undefined],
    [eventId, "true"],
  ]);
});

test("a selection is replayed, and what cannot be is explained", async ({ pageAs, api, tenant, receiver }) => {
  const shop = await receiver(({ headers }) => (headers["webhook-replayed"] ? 200 : 500));
  await addEndpoint(api, { tenant, url: `${shop.url}/open`, ...NO_RETRIES });
  const { id: paused } = await addEndpoint(api, {
    tenant,
    url: `${shop.url}/paused`,
    eventTypes: ["order.sent"],
    ...NO_RETRIES,
  });
  await publish(api, tenant);
  await publish(api, tenant, {}, "order.sent");
  await attempted(api, tenant, 3);
  await api("PATCH", `/v1/webhooks/${paused}`, { status: "disabled" });

  const page = await pageAs("support");
  await page.goto(`/deliveries?tenant=${tenant}`);
  await page.getByRole("checkbox", { name: "Select all" }).click();
  await page.getByRole("button", { name: "Replay 3" }).dblclick();
  await expect(page.getByText("2 replays queued")).toBeVisible();
  await expect(page.getByText("1 delivery could not be replayed")).toBeVisible();
  await expect(page.getByRole("button", { name: "Replay 1" })).toBeVisible();
  await attempted(api, tenant, 5);
  expect(shop.requests.slice(3).map(({ path }) => path)).toEqual(["/open", "/open"]);
});

test("a waiting delivery says what it waits on, and can be retried or canceled", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const shop = await receiver(() => 500);
  const { id } = await addEndpoint(api, {
    tenant,
    url: shop.url,
    ordered: true,
    retryPolicy: { delaysSeconds: [3600, 3600, 3600] },
  });
  await publish(api, tenant);
  const [head] = await attempted(api, tenant, 1);
  const behind = await publish(api, tenant);

  const page = await pageAs("operator");
  await page.goto(`/deliveries?eventId=${behind}`);
  await rowsOf(page, "Deliveries").getByText("Pending").click();
  await expect(page.getByText("Waiting for its turn in order")).toBeVisible();
  await page.getByRole("link", { name: "an earlier delivery" }).click();
  await expect(page).toHaveURL(`/deliveries/${head?.id}`);
  await expect(page.getByRole("main")).toContainText(/Next attemptin \d.*Last possible attemptin [2-4] h/);

  await page.getByRole("button", { name: "Retry now" }).click();
  await expect(page.getByRole("list", { name: "Attempts" }).locator("summary")).toHaveCount(2);
  await api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" });
  await expect(page.getByText("Waiting because the endpoint is disabled")).toBeVisible();
  await expect(page.getByRole("button", { name: "Retry now" })).toHaveAccessibleDescription(/Enable it first/);

  const support = await pageAs("support");
  await support.goto(page.url());
  await expect(support.getByRole("button", { name: "Cancel" })).toHaveAccessibleDescription(/operator role/);
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Cancel delivery" }).click();
  await expect(page.getByRole("main").getByText("Canceled", { exact: true })).toBeVisible();
});

test("filters live in the URL, and the export follows them", async ({ pageAs, api, tenant, receiver }) => {
  const shop = await receiver(({ headers }) => (headers["webhook-event-type"] === "order.sent" ? 404 : 200));
  await addEndpoint(api, { tenant, url: shop.url, ...NO_RETRIES });
  await publish(api, tenant);
  await publish(api, tenant, {}, "order.sent");
  const [failed] = await attempted(api, tenant, 2);

  const page = await pageAs("support");
  await page.goto("/deliveries");
  await page.getByRole("button", { name: "Tenant" }).click();
  await page.getByLabel("Tenant is exactly").fill("no spaces");
  await page.keyboard.press("Enter");
  await expect(page.getByText(/^Tenant must be/)).toBeVisible();
  await page.getByLabel("Tenant is exactly").fill(tenant);
  await page.keyboard.press("Enter");
  await expect(rowsOf(page, "Deliveries")).toHaveCount(2);
  await page.getByRole("button", { name: "Status", exact: true }).click();
  await page.getByRole("menuitemradio", { name: "Failed" }).click();
  await expect(page).toHaveURL(`/deliveries?tenant=${tenant}&status=failed`);
  await rowsOf(page, "Deliveries").getByText("order.sent").click();
  await expect(page).toHaveURL(/delivery=del_/);

  const colleague = await pageAs("support");
  await colleague.goto(page.url());
  await expect(rowsOf(colleague, "Deliveries")).toContainText(["order.sent"]);
  await expect(colleague.getByRole("dialog")).toContainText(`${failed?.id}`);

  await page.keyboard.press("Escape");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export CSV" }).click();
  expect((await readFile(await (await download).path(), "utf8")).match(/^del_\w+/gm)).toEqual([failed?.id]);

  await page.goto(`/deliveries?tenant=${tenant}&responseStatus=418`);
  await expect(page.getByText("No deliveries match")).toBeVisible();
  await page.goto("/deliveries?createdAfter=yesterday");
  await expect(page.getByRole("main").getByRole("alert")).toContainText(
    /Could not load deliveries.*createdAfter must be/,
  );
  await page.getByRole("button", { name: "Clear all" }).click();
  await expect(rowsOf(page, "Deliveries").first()).toBeVisible();
});

test("a time range is dragged on the histogram, or typed", async ({ pageAs, api, tenant, receiver }) => {
  await addEndpoint(api, { tenant, url: (await receiver()).url, ...NO_RETRIES });
  await publish(api, tenant);
  await attempted(api, tenant, 1);
  const page = await pageAs("support");
  await page.goto(`/deliveries?tenant=${tenant}&range=1h`);
  await expect(rowsOf(page, "Deliveries")).toHaveCount(1);

  const chart = page.getByRole("application", { name: /^Attempts over time: 1 succeeded/ });
  const tooltip = page.getByRole("figure").getByRole("status");
  await chart.focus();
  const firstBar = await tooltip.innerText();
  await page.keyboard.press("ArrowRight");
  await expect(tooltip).not.toHaveText(firstBar, { useInnerText: true });
  await chart.blur();

  await chart.hover({ position: { x: 300, y: 40 } });
  await expect(tooltip).toBeVisible();
  await page.mouse.down();
  await chart.hover({ position: { x: 600, y: 40 } });
  await expect(page.locator(".recharts-reference-area")).toBeVisible();
  await page.mouse.up();
  await expect(page.getByText("No deliveries match")).toBeVisible();
  const { createdAfter = "", createdBefore = "", range } = Object.fromEntries(new URL(page.url()).searchParams);
  expect(range).toBeUndefined();
  expect((Date.parse(createdBefore) - Date.parse(createdAfter)) / 60_000).toBeGreaterThan(10);

  await page.getByRole("button", { name: /^Time / }).press("Enter");
  await page.getByLabel("Until").fill("2999-01-01T00:00");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(rowsOf(page, "Deliveries")).toHaveCount(1);
});

test("arrow keys walk rows, also with the drawer open, and Escape returns focus", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  await addEndpoint(api, { tenant, url: (await receiver()).url, ...NO_RETRIES });
  for (const type of ["third", "second", "first"]) await publish(api, tenant, {}, type);
  await attempted(api, tenant, 3);
  const page = await pageAs("support");
  await page.goto(`/deliveries?tenant=${tenant}`);
  const rows = rowsOf(page, "Deliveries");

  await rows.first().press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toHaveAccessibleName("Delivery of second");
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("dialog")).toHaveAccessibleName("Delivery of third");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(rows.nth(2)).toBeFocused();
});

test("new rows flow in, but wait while someone is reading, whose rows still update", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const shop = await receiver(({ headers }) => (headers["webhook-attempt"] === "1" ? 500 : 200));
  await addEndpoint(api, { tenant, url: shop.url, retryPolicy: { delaysSeconds: [3600] } });
  const page = await pageAs("support");
  await page.goto(`/deliveries?tenant=${tenant}`);
  const rows = rowsOf(page, "Deliveries");
  await publish(api, tenant, {}, "older");
  const [older] = await attempted(api, tenant, 1);
  await expect(rows).toContainText(["Pendingolder"]);

  await rows.hover();
  await publish(api, tenant, {}, "newer");
  await api("POST", `/v1/webhook-deliveries/${older?.id}/retry`);
  await expect(page.getByRole("button", { name: "Show 1 new delivery" })).toBeVisible();
  await expect(rows).toHaveText([/^Succeededolder/]);
  await page.getByRole("heading", { level: 1 }).hover();
  await expect(rows).toContainText(["newer", "older"]);

  await page.getByRole("button", { name: "Pause updates" }).click();
  await publish(api, tenant, {}, "newest");
  await expect(page.getByRole("button", { name: "Show 1 new delivery" })).toBeVisible();
  await expect(rows).toHaveCount(2);
  await page.getByRole("button", { name: "Show 1 new delivery" }).click();
  await expect(rows).toContainText(["newest", "newer", "older"]);
});

test("older pages are reached and left by the URL", async ({ pageAs, api, tenant, receiver }) => {
  await addEndpoint(api, { tenant, url: (await receiver()).url, ...NO_RETRIES });
  await api("POST", "/v1/events/batch", { events: Array(53).fill({ tenant, type: "order.paid", data: 1 }) });
  const page = await pageAs("support");
  await page.goto(`/deliveries?tenant=${tenant}`);
  await page.getByRole("button", { name: "Older" }).click();
  await expect(rowsOf(page, "Deliveries")).toHaveCount(3);
  await expect(page).toHaveURL(/cursor=del_/);
  await page.goBack();
  await expect(rowsOf(page, "Deliveries")).toHaveCount(50);
});
