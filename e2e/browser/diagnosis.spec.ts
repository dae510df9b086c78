import { addEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { copyWith } from "./screen";
import { publishAndWait } from "./traffic";

test("'our webhooks stopped': cause, change, fix and a report", async ({ pageAs, api, tenant, receiver }) => {
  const target = await receiver(({ path }) => (path.startsWith("/hooks?") ? 200 : 404));
  const headers = { "X-Api-Key": "header-value-8d1f" };
  const url = `${target.url}/hooks?token=query-value-77c2`;
  const endpoint = await addEndpoint(api, { url, tenant, headers, ...NO_RETRIES });
  await publishAndWait(api, tenant);
  await api("PATCH", `/v1/webhooks/${endpoint.id}`, { url: url.replace("/hooks", "/hoks") });
  // A change reaches the worker within a second, so an event may still go to the old URL.
  await expect(async () => {
    await publishAndWait(api, tenant);
    expect(target.requests.at(-1)?.path).toContain("/hoks");
  }).toPass();

  const page = await pageAs("support");
  await page.goto("/endpoints");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.insertText(`${target.url}/hoks`);
  await page.getByRole("option", { name: /hoks/ }).click();

  const diagnosis = page.getByRole("region", { name: "Diagnosis" });
  for (const text of ["The path was not found", /^Began /, `${target.url}/hooks?token=****`, "Check the URL's path"]) {
    await expect(diagnosis.getByText(text).first()).toBeInViewport({ ratio: 1 });
  }
  await expectAccessible(page);

  await page.getByRole("button", { name: "Ping" }).click();
  const ping = page.getByRole("region", { name: "Ping result" });
  await expect(ping.getByRole("status")).toContainText("404");
  await expect(ping.getByRole("term")).toHaveText(["DNS", "Connect", "TLS", "Wait", "Read"]);

  await page.getByRole("button", { name: "Customer report" }).click();
  const report = await copyWith(page, "Copy report");
  expect(report).toContain("The path was not found");
  expect(report).toContain("curl");
  for (const secret of [endpoint.secret, "header-value-8d1f", "query-value-77c2"]) {
    expect(report + (await page.content())).not.toContain(secret);
  }
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Customer report" })).toBeFocused();
});

test("one click follows a redirect on the same host, and keeps the query", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const target = await receiver(({ path }, response) =>
    path.startsWith("/hooks/") ? 200 : response.writeHead(308, { location: "/hooks/" }).end(),
  );
  const { id } = await addEndpoint(api, { url: `${target.url}/hooks?token=abc123`, tenant, ...NO_RETRIES });
  await publishAndWait(api, tenant);

  const page = await pageAs("operator");
  await page.goto(`/endpoints/${id}`);
  await page.getByRole("button", { name: "Use this URL" }).click();
  await expect(page.getByText("URL changed")).toBeVisible();
  await page.getByRole("button", { name: "Ping" }).click();
  await expect(page.getByText("The receiver accepted the ping")).toBeVisible();
  expect(target.requests.at(-1)?.path).toBe("/hooks/?token=abc123");
});

test("an endpoint that gets nothing is told why", async ({ pageAs, api, tenant, receiver }) => {
  const { id } = await addEndpoint(api, { url: (await receiver()).url, tenant, eventTypes: ["Order.paid"] });
  await api("POST", "/v1/events", { type: "order.paid", tenant, data: {} });

  const page = await pageAs("operator");
  await page.goto(`/endpoints/${id}`);
  await expect(page.getByRole("region", { name: "Diagnosis" })).toContainText("order.paid");
  await page.getByRole("link", { name: "Edit the event types" }).click();
  await expect(page.getByLabel("Event types")).toHaveValue("Order.paid");
});
