import type { Page } from "@playwright/test";
import { addEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { rowsOf } from "./screen";
import { attempted, publish } from "./traffic";

async function searchFor(page: Page, text: string): Promise<void> {
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox", { name: "Search" }).fill(text);
  await page.keyboard.press("Enter");
}

test('"We never got event X": its id shows each outcome and why, and it is resent', async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const shop = await receiver();
  const add = (path: string, fields = {}) =>
    addEndpoint(api, { tenant, url: `${shop.url}/${path}`, ...fields, ...NO_RETRIES });
  await add("all");
  const { id: invoices } = await add("invoices", { eventTypes: ["invoice.*"] });
  await add("large", { filter: { total: { $gt: 100 } } });
  await add("paused", { status: "disabled" });
  const eventId = await publish(api, tenant, { total: 5 });
  await add("late");
  await api("PATCH", `/v1/webhooks/${invoices}`, { eventTypes: ["*"] });

  const page = await pageAs("support");
  await page.goto("/");
  await searchFor(page, eventId);
  await expect(page).toHaveURL(`/events/${eventId}`);
  const route = (path: string) => page.getByRole("listitem").filter({ hasText: `${shop.url}/${path}` });
  await expect(route("all")).toContainText(/Matched.*Succeeded/);
  await expect(route("invoices")).toContainText("It was subscribed to invoice.*, which does not cover order.paid.");
  await expect(route("large")).toContainText('did not pass its filter, {"total":{"$gt":100}}');
  await expect(route("paused")).toContainText("It had been disabled by hand");
  await expect(route("late")).toContainText("did not exist yet");
  await expect(route("paused").getByRole("button", { name: "Resend" })).toHaveAccessibleDescription(/Enable it first/);
  await expectAccessible(page);

  await route("invoices").getByRole("button", { name: "Resend" }).click();
  await expect(page.getByText("Resend queued")).toBeVisible();
  await expect(route("invoices")).toContainText("Succeeded");
  expect(shop.requests.map(({ path, headers }) => [path, headers["webhook-id"]])).toEqual([
    ["/all", eventId],
    ["/invoices", eventId],
  ]);
});

test("a pasted URL, tenant, reference or id leads to its page", async ({ pageAs, api, tenant, receiver }) => {
  const url = `${(await receiver()).url.replace("//", "//shop:hunter2@")}/in?key=opensesame`;
  const { id: endpoint } = await addEndpoint(api, { tenant, url, ...NO_RETRIES });
  const event = (
    await api("POST", "/v1/events", { type: "order.paid", tenant, reference: `order ${tenant}`, data: {} })
  ).body.id;
  const [delivery] = await attempted(api, tenant, 1);
  const page = await pageAs("support");
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto("/event-types");

  for (const [text, path] of [
    [url, `/endpoints/${endpoint}`],
    [`order ${tenant}`, `/events/${event}`],
    [tenant, `/endpoints/${endpoint}`],
    [`${delivery?.id}`, `/deliveries/${delivery?.id}`],
  ] as const) {
    await searchFor(page, text);
    await expect(page).toHaveURL(path);
  }
  expect(requested.join()).not.toMatch(/hunter2|opensesame/);

  const back = page.getByRole("main").getByRole("link", { name: "Deliveries" });
  await back.focus();
  await searchFor(page, "no such thing");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("combobox", { name: "Search" }).fill(tenant);
  await expect(page.getByRole("option")).toHaveCount(2);
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("option", { selected: true })).toContainText("Tenant · 1 endpoint");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(back).toBeFocused();
});

test("a test event keeps its digits and key order, at the receiver and on screen", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const data = '{"z":1,"10":2,"2":3,"id":9007199254740993,"p":1.10}';
  const shop = await receiver();
  await addEndpoint(api, { tenant, url: shop.url, payloadFormat: "raw", ...NO_RETRIES });
  const page = await pageAs("operator");
  await page.goto("/events");
  await page.getByRole("button", { name: "Publish a test event" }).click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Type").fill("order.paid");
  await form.getByLabel("Tenant").fill(tenant);
  await form.getByLabel("Data").fill('1,"tenant":"other"');
  await form.getByRole("button", { name: "Publish to live" }).click();
  await expect(form.getByRole("alert")).toContainText("data must be JSON");
  await expectAccessible(page);
  await form.getByLabel("Data").fill(data);
  await form.getByRole("button", { name: "Publish to live" }).click();

  const payload = page.getByRole("figure", { name: "payload" }).locator("pre");
  const indented = '{ "z": 1, "10": 2, "2": 3, "id": 9007199254740993, "p": 1.10 }';
  await expect(payload).toHaveText(indented);
  await page.getByRole("button", { name: "Copy payload" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(data);
  await page.getByRole("link", { name: "See the delivery" }).click();
  await expect(page).toHaveURL(/deliveries\/del_/);
  await expect(payload).toHaveText(indented);
  await expect.poll(() => shop.requests.map(({ body }) => body.toString())).toEqual([data]);
});

test("markup in a payload, a reference, a reply or a URL stays text", async ({ pageAs, api, tenant, receiver }) => {
  const markup = "</script><img src=x id=planted><b>bold</b>";
  const shop = await receiver(
    (_, response) => void response.writeHead(500, { "content-type": "text/html" }).end(markup),
  );
  await addEndpoint(api, { tenant, url: `${shop.url}/<b>in</b>`, ...NO_RETRIES });
  const event = (
    await api("POST", "/v1/events", { type: "order.paid", tenant, reference: markup, data: { [markup]: markup } })
  ).body.id;
  const [delivery] = await attempted(api, tenant, 1);
  const page = await pageAs("support");

  for (const [path, times] of [
    [`/events?tenant=${tenant}`, 1],
    [`/events/${event}`, 3],
    [`/deliveries/${delivery?.id}`, 4],
  ] as const) {
    await page.goto(path);
    await expect(page.getByRole("main").getByText(markup)).toHaveCount(times);
    await expect(page.locator("#planted, main b")).toHaveCount(0);
  }
});

test("only an admin erases a payload, after which the event cannot be sent", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  await addEndpoint(api, { tenant, url: (await receiver()).url, ...NO_RETRIES });
  const event = await publish(api, tenant, { card: "private" });
  const operator = await pageAs("operator");
  await operator.goto(`/events?tenant=${tenant}`);
  await expectAccessible(operator);
  await rowsOf(operator, "Events").press("Enter");
  await expect(operator.getByRole("button", { name: "Erase" })).toHaveAccessibleDescription(/admin role/);

  const page = await pageAs("admin");
  await page.goto(`/events/${event}`);
  await page.getByRole("button", { name: "Erase" }).click();
  await page.getByRole("button", { name: "Erase payload" }).click();
  await expect(page.getByText("The payload was erased or has expired")).toBeVisible();
  await expect(page.getByRole("button", { name: "Resend" })).toHaveAccessibleDescription(/no longer kept/);
  expect((await api("GET", `/v1/events/${event}`)).text).not.toContain("private");

  await page.goto(`/events/${event}?env=test`);
  await expect(page.getByText("No such event")).toBeVisible();
});

test("the catalogue is edited, and a test event starts from its example", async ({ pageAs, api, tenant }) => {
  const type = `${tenant}.opened`;
  await publish(api, tenant, {}, type);
  const page = await pageAs("operator");
  await page.goto("/event-types");
  await page.getByRole("button", { name: `Edit ${type}` }).click();
  await page.getByLabel("Description").fill("A shop opened.");
  await page.getByLabel("Fires when").fill("Its first product is listed.");
  await page.getByRole("dialog").getByLabel("Example").fill('{"products": 1}');
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: type })).toContainText(
    "A shop opened.Fires when: Its first product is listed.",
  );
  await expectAccessible(page);
  await page.getByRole("button", { name: `Test ${type}` }).click();
  await expect(page.getByRole("dialog").getByLabel("Data")).toHaveValue('{\n  "products": 1\n}');
});
