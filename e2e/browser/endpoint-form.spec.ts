import { addEndpoint } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { copyWith } from "./screen";
import { publish } from "./traffic";

test("an endpoint is added with every setting", async ({ pageAs, api, tenant, receiver }) => {
  const { url } = await receiver();
  for (const total of [5, 500, 900]) await publish(api, tenant, { total });
  await publish(api, tenant, { total: 700 }, "refund.made");

  const page = await pageAs("operator");
  await page.goto("/endpoints");
  await page.getByRole("link", { name: "Add endpoint" }).first().click();
  await page.getByLabel("URL", { exact: true }).fill(` ${url}/orders `);
  await page.getByLabel("Description").fill("Big <b>orders</b>");
  await page.getByLabel("Tenant").fill(tenant);
  await page.getByLabel("External id").fill("crm-7");
  await page.getByLabel("Event types").fill("order.*, invoice.paid");
  await page.getByLabel("Send only events whose data passes a test").check();
  await page.getByLabel("Payload filter").fill('{"total": {"$gte": 100}}');
  await expect(page.getByText("2 of 3 recent events would be sent")).toBeVisible();
  await page.getByLabel("Payload format").selectOption("Raw");
  await page.getByLabel("Timeout in seconds").fill("5");
  await page.getByRole("button", { name: "Add header" }).click();
  await page.getByLabel("Header 1 name").fill("X-Api-Key");
  await page.getByLabel("Header 1 value").fill("k-123");
  await page.getByRole("radio", { name: "Custom" }).click();
  await page.getByLabel("Delays").fill("10s, 5m, 2h");
  await expect(page.getByRole("figure", { name: "Retry schedule" })).toContainText("Up to 4 attempts over about 2.1 h");
  await page.getByLabel("Disable automatically after").fill("7");
  await page.getByLabel("Requests at once").fill("4");
  await page.getByLabel("Requests per second").fill("2.5");
  await page.getByLabel("Deliver in order").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add endpoint" }).click();

  const secret = await copyWith(page, "Copy secret");
  await expectAccessible(page);
  const { data } = (await api("GET", `/v1/webhooks?tenant=${tenant}`)).body;
  expect(data).toMatchObject([
    {
      url: `${url}/orders`,
      externalId: "crm-7",
      eventTypes: ["order.*", "invoice.paid"],
      filter: { total: { $gte: 100 } },
      payloadFormat: "raw",
      timeoutSeconds: 5,
      headers: { "X-Api-Key": "****" },
      retryPolicy: { delaysSeconds: [10, 300, 7200] },
      autoDisableAfter: 7,
      maxConcurrency: 4,
      rateLimitPerSecond: 2.5,
      ordered: true,
    },
  ]);
  expect((await api("GET", `/v1/webhooks/${data[0].id}/secret`)).body.secret).toBe(secret);
  await page.getByRole("link", { name: "Open the endpoint" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Big <b>orders</b>");
});

test("bad input is named at its field, and stores nothing", async ({ pageAs, api, tenant, receiver }) => {
  const { url } = await receiver();
  await addEndpoint(api, { url, tenant, externalId: "taken" });
  const page = await pageAs("operator");
  await page.goto(`/endpoints/new?tenant=${tenant}`);
  const urlField = page.getByLabel("URL", { exact: true });
  await urlField.fill("example/hooks");
  await page.getByLabel("Timeout in seconds").fill("90");
  await page.getByRole("button", { name: "Add endpoint" }).click();
  await expect(urlField).toBeFocused();
  await expect(urlField).toHaveAccessibleDescription(/Must start with https/);
  await expect(page.getByLabel("Timeout in seconds")).toHaveAccessibleDescription(/from 1 to 30/);
  await expectAccessible(page);

  await urlField.fill(url);
  await page.getByLabel("Timeout in seconds").fill("9");
  await page.getByLabel("External id").fill("taken");
  await page.getByRole("button", { name: "Add endpoint" }).click();
  await expect(page.getByRole("alert").filter({ hasText: "Not saved" })).toContainText("externalId");
  expect((await api("GET", `/v1/webhooks?tenant=${tenant}`)).body.data).toHaveLength(1);
});

test("an edit keeps hidden values and others' changes", async ({ pageAs, api, tenant, receiver }) => {
  const target = await receiver();
  const url = `${target.url.replace("//", "//user:hunter2@")}/old?token=abc`;
  const { id } = await addEndpoint(api, { url, tenant, headers: { "X-Api-Key": "k-123" } });

  const page = await pageAs("operator");
  await page.goto(`/endpoints/${id}/edit`);
  await api("PATCH", `/v1/webhooks/${id}`, { timeoutSeconds: 3 });
  const urlField = page.getByLabel("URL", { exact: true });
  await urlField.fill((await urlField.inputValue()).replace("/old", "/new"));
  await page.getByRole("radio", { name: "Quick" }).click();
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByRole("region", { name: "How it is sent" })).toContainText("Up to 3 attempts");
  await expectAccessible(page);

  expect((await api("GET", `/v1/webhooks/${id}`)).body).toMatchObject({ timeoutSeconds: 3, autoDisableAfter: null });
  await api("POST", `/v1/webhooks/${id}/test`);
  expect(target.requests).toMatchObject([
    { path: "/new?token=abc", headers: { "x-api-key": "k-123", authorization: `Basic ${btoa("user:hunter2")}` } },
  ]);
});

test("a filter keeps a 64-bit id, and the preview points out one in quotes", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const [shop, neighbour] = ["820982911946154508", "820982911946154509"];
  const { id } = await addEndpoint(api, { url: (await receiver()).url, tenant, filter: { shop } });
  for (const digits of [shop, neighbour]) {
    await api("POST", "/v1/events", `{"tenant":"${tenant}","type":"order.paid","data":{"shop":${digits}}}`);
  }

  const page = await pageAs("operator");
  await page.goto(`/endpoints/${id}/edit`);
  const hint = page.getByText("but the data has a number there");
  await expect(hint).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Payload filter").fill(`{"shop": ${shop}, "constructor": null}`);
  await expect(page.getByText("1 of 2 recent events would be sent")).toBeVisible();
  await expect(hint).toBeHidden();
  await page.getByRole("button", { name: "Save changes" }).click();

  const saved = `{"shop":${shop},"constructor":null}`;
  await expect(page.getByRole("region", { name: "What is sent" })).toContainText(saved);
  expect((await api("GET", `/v1/webhooks/${id}`)).text).toContain(saved);
  await page.goto(`/endpoints/${id}/edit`);
  await expect(page.getByLabel("Payload filter")).toHaveValue(new RegExp(`"shop": ${shop},`));
});

test("deleting asks first", async ({ pageAs, api, tenant, receiver }) => {
  const { id } = await addEndpoint(api, { url: (await receiver()).url, tenant });
  const page = await pageAs("operator");
  await page.goto(`/endpoints/${id}?tab=settings`);
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Go back" }).click();
  await expect(page.getByRole("button", { name: "Delete" })).toBeFocused();
  expect((await api("GET", `/v1/webhooks/${id}`)).status).toBe(200);

  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete endpoint" }).click();
  await expect(page).toHaveURL(/\/endpoints$/);
  expect((await api("GET", `/v1/webhooks/${id}`)).status).toBe(404);

  await page.goto(`/endpoints/${id}`);
  await expect(page.getByRole("heading", { name: "Endpoint not found" })).toBeVisible();
  await expectAccessible(page);
});
