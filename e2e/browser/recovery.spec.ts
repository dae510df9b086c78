import { addEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { publish, publishAndWait } from "./traffic";

test("after an outage: ping, enable, preview, recover, progress", async ({ pageAs, api, tenant, receiver }) => {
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
  const recover = guide.getByRole("button", { name: "Recover 6 events" });
  await expect(recover).toHaveAccessibleDescription("Enable the endpoint first.");
  await expectAccessible(page);

  const before = target.requests.length;
  await guide.getByRole("button", { name: "Enable" }).click();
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
