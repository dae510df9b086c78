import { addEndpoint, bodyOf, changeEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { attempted, publish, publishAndWait } from "./traffic";

test("after an outage: ping, preview, enable and recover, progress", async ({ pageAs, api, tenant, receiver }) => {
  let status = 200;
  const target = await receiver(() => status);
  const { id } = await addEndpoint(api, { url: target.url, tenant, ...NO_RETRIES });
  await publishAndWait(api, tenant);

  status = 503;
  const lost = [await publishAndWait(api, tenant), await publishAndWait(api, tenant)];
  await api("PATCH", `/v1/webhooks/${id}`, { retryPolicy: { delaysSeconds: [3600] } });
  lost.push(await publishAndWait(api, tenant));
  await api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" });
  for (let count = 0; count < 3; count++) lost.push(await publish(api, tenant));

  const page = await pageAs("support");
  await page.goto(`/endpoints/${id}`);
  await page.getByRole("button", { name: "Enable and recover" }).click();
  const guide = page.getByRole("dialog", { name: "Recover after an outage" });

  await guide.getByRole("button", { name: "Send a ping" }).click();
  await expect(guide).toContainText("The app behind the proxy is unavailable");
  status = 200;
  await guide.getByRole("button", { name: "Send a ping" }).click();
  await expect(guide).toContainText("The receiver accepted the ping");

  for (const name of ["2 failed", "3 missed", "1 waiting"])
    await expect(guide.getByRole("checkbox", { name })).toBeChecked();
  const recover = guide.getByRole("button", { name: "Enable and recover 6 events" });
  await expect(guide.getByLabel("Only these event types")).toBeHidden();
  await expectAccessible(page);

  const before = target.requests.length;
  await recover.dblclick();
  await expect(guide.getByRole("progressbar", { name: "Recovery" })).toHaveAttribute("aria-valuenow", "100");
  await expect(guide).toContainText("Done: 6 of 6 events queued");
  const received = () => target.requests.slice(before).map(({ headers }) => headers["webhook-id"]);
  await expect.poll(() => received().sort()).toEqual(lost.sort());
  await expectAccessible(page);

  await guide.getByRole("button", { name: "Close" }).click();
  await page.getByRole("tab", { name: "Activity" }).click();
  await expect(page.getByRole("list", { name: "Activity" }).getByText("started a recovery")).toHaveCount(1);
  await expectAccessible(page);
});

test("the guide explains what is left out, narrows by type and adds unmatched events", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const target = await receiver();
  const { id } = await addEndpoint(api, {
    url: target.url,
    tenant,
    status: "disabled",
    eventTypes: ["order.*", "user.*"],
  });
  const wanted = [await publish(api, tenant, {}, "order.paid"), await publish(api, tenant, {}, "invoice.paid")];
  await publish(api, tenant, {}, "order.shipped");
  await publish(api, tenant, {}, "user.created");
  await changeEndpoint(api, id, { status: "enabled", eventTypes: ["order.*", "invoice.*"] });

  const page = await pageAs("support");
  await page.goto(`/endpoints/${id}`);
  await page.getByRole("button", { name: "Recover", exact: true }).click();
  const guide = page.getByRole("dialog", { name: "Recover after an outage" });
  await expect(guide).toContainText("Leaves out 1 event that its event types or filter no longer match");
  await expect(guide).toContainText("A waiting delivery stays owed");
  await expect(guide.getByRole("button", { name: "Recover 2 events" })).toBeVisible();

  await guide.getByText("More choices").click();
  await guide.getByRole("checkbox", { name: "Also send unmatched events" }).click();
  await expect(guide).toContainText("Includes 1 unmatched event");
  await expectAccessible(page);
  const types = guide.getByLabel("Only these event types");
  await types.fill("*.paid");
  await expect(guide.getByRole("button", { name: "Recover 3 events" })).toHaveAccessibleDescription(
    "Correct the event types first.",
  );
  await types.fill("order.paid, invoice.*");
  await guide.getByRole("button", { name: "Recover 2 events" }).click();
  await expect(guide).toContainText("Done: 2 of 2 events queued");
  await expect.poll(() => target.requests.map(({ headers }) => headers["webhook-id"]).sort()).toEqual(wanted);
});

test("where a replay would keep an earlier format, the dashboard says so and offers Resend", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const target = await receiver(({ body }) => (String(body) === "{}" ? 200 : 400));
  const { id } = await addEndpoint(api, { url: target.url, tenant, ...NO_RETRIES });
  await publish(api, tenant);
  const [failed] = await attempted(api, tenant, 1);
  const page = await pageAs("support");
  await page.goto(`/deliveries/${failed?.id}`);
  await expect(page.getByRole("button", { name: "Replay" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Resend" })).toBeHidden();

  await changeEndpoint(api, id, { payloadFormat: "raw" });
  await page.reload();
  await expect(
    page.getByText("Replay keeps this delivery's format, Envelope. Resend uses the current one, Raw."),
  ).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Resend" }).click();
  expect((await attempted(api, tenant, 2))[0]).toMatchObject({ status: "succeeded", payloadFormat: "raw" });

  await page.goto(`/deliveries?webhookId=${id}`);
  await page.getByRole("checkbox", { name: `Select ${failed?.id}` }).click();
  await page.getByRole("button", { name: "Replay 1" }).click();
  await expect(page.getByText("1 replay keeps an earlier payload format")).toBeVisible();
});

test("a waiting delivery in an earlier format says what Retry now will do", async ({
  pageAs,
  api,
  tenant,
  receiver,
}) => {
  const target = await receiver(({ body }) => (String(body) === "{}" ? 200 : 400));
  const { id } = await addEndpoint(api, { url: target.url, tenant, retryPolicy: { delaysSeconds: [3600] } });
  await publish(api, tenant);
  const [waiting] = await attempted(api, tenant, 1);
  await changeEndpoint(api, id, { payloadFormat: "raw" });
  const page = await pageAs("support");
  await page.goto(`/deliveries/${waiting?.id}`);
  await expect(page.getByText("Envelope. Retry now changes it to the current one, Raw.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Retry now" }).click();
  await expect.poll(() => attempted(api, tenant, 1)).toMatchObject([{ status: "succeeded", payloadFormat: "raw" }]);
});

test("a recovery that is still counting says so, and then goes on by itself", async ({
  pageAs,
  api,
  tenant,
  receiver,
  hookwell,
}) => {
  const target = await receiver();
  const { id } = await addEndpoint(api, { url: target.url, tenant, status: "disabled" });
  await publish(api, tenant);
  const page = await pageAs("support");
  const card = page.getByRole("region", { name: "Recovery" });

  // The count waits for any publish that is open, which this lock looks like.
  await hookwell.db.$transaction(
    async (tx) => {
      await tx.$executeRaw`LOCK TABLE event IN ROW EXCLUSIVE MODE`;
      const started = await bodyOf(
        202,
        api("POST", `/v1/webhooks/${id}/recover`, { since: "2020-01-01", enable: true }),
      );
      expect(started).toMatchObject({ status: "running", counting: true });
      await page.goto(`/endpoints/${id}`);
      await expect(card).toContainText("Counting what to recover: 0 events so far");
      await expectAccessible(page);
    },
    { timeout: 60_000 },
  );
  await expect(card).toBeHidden();
  await expect.poll(() => target.requests).toHaveLength(1);
});

test.describe("with nothing to advance a recovery", () => {
  test.use({ ownServer: { HOOKWELL_DISPATCH: "off" } });

  test("an ordered endpoint's new delivery says that it waits for the recovery, until that is stopped", async ({
    pageAs,
    api,
    tenant,
    receiver,
  }) => {
    const { id } = await addEndpoint(api, { url: (await receiver()).url, tenant, ordered: true, status: "disabled" });
    await publish(api, tenant);
    await bodyOf(202, api("POST", `/v1/webhooks/${id}/recover`, { since: "2020-01-01", enable: true }));
    const eventId = await publish(api, tenant);
    const [waiting] = (await bodyOf(200, api("GET", `/v1/webhook-deliveries?eventId=${eventId}`))).data;

    const page = await pageAs("support");
    await page.goto(`/deliveries/${waiting.id}`);
    await expect(page.getByText("Waiting for a recovery")).toBeVisible();
    await expectAccessible(page);
    await page.getByRole("link", { name: "This endpoint" }).click();
    await page.getByRole("button", { name: "Stop", exact: true }).click();
    await page.getByRole("button", { name: "Stop recovery" }).click();
    await expect(page.getByText("Recovery stopped")).toBeVisible();

    await page.goto(`/deliveries/${waiting.id}`);
    await expect(page.getByRole("button", { name: "Retry now" })).toBeVisible();
    await expect(page.getByText("Waiting for a recovery")).toBeHidden();
  });
});
