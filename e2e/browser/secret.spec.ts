import { addEndpoint, NO_RETRIES } from "@/e2e/support/calls";
import { expect, expectAccessible, test } from "./fixtures";
import { copyWith } from "./screen";
import { publishAndWait, verifies } from "./traffic";

const HOUR_MS = 3_600_000;

test("a secret is rotated with no failed delivery", async ({ pageAs, api, tenant, receiver }) => {
  let deployed = "";
  const target = await receiver((request) => (verifies(deployed, request) ? 200 : 401));
  const endpoint = await addEndpoint(api, { url: target.url, tenant, ...NO_RETRIES });

  const page = await pageAs("operator");
  await page.goto(`/endpoints/${endpoint.id}?tab=secret`);
  expect(await page.content()).not.toContain(endpoint.secret);
  await page.getByRole("button", { name: "Reveal" }).click();
  deployed = await copyWith(page, "Copy secret");
  expect(deployed).toBe(endpoint.secret);
  await publishAndWait(api, tenant);

  await page.getByRole("button", { name: "Rotate" }).click();
  await page.getByLabel("Keep signing with the old secret for").selectOption("1 hour");
  await expectAccessible(page);
  const earliest = Date.now() + HOUR_MS;
  await page.getByRole("button", { name: "Rotate secret" }).click();

  const old = page.getByRole("list", { name: "Secrets" }).getByRole("listitem").filter({ hasText: "Still signs" });
  const stopsAt = Date.parse(
    (await old
      .getByText(/^Stops/)
      .locator("time")
      .getAttribute("datetime")) ?? "",
  );
  expect(stopsAt).toBeGreaterThanOrEqual(earliest);
  expect(stopsAt).toBeLessThanOrEqual(Date.now() + HOUR_MS);
  const fresh = await copyWith(page, "Copy secret");
  expect(fresh).not.toBe(endpoint.secret);
  await expectAccessible(page);

  // The receiver still has the old secret, and switches once requests carry the new signature too.
  await expect(async () => {
    await publishAndWait(api, tenant);
    expect(target.requests.some((request) => verifies(fresh, request))).toBe(true);
  }).toPass();
  deployed = fresh;
  await publishAndWait(api, tenant);

  const { data } = (await api("GET", `/v1/webhooks/${endpoint.id}/deliveries`)).body;
  expect(new Set(data.map(({ status }: { status: string }) => status))).toEqual(new Set(["succeeded"]));
});

test("support is told why it cannot reveal, rotate or edit", async ({ pageAs, api, tenant, receiver }) => {
  const { id } = await addEndpoint(api, { url: (await receiver()).url, tenant });
  const page = await pageAs("support");
  await page.goto(`/endpoints/${id}?tab=secret`);
  for (const name of ["Reveal", "Rotate", "Edit"]) {
    const button = page.getByRole("button", { name, exact: true });
    await expect(button).toBeDisabled();
    await expect(button).toHaveAccessibleDescription(/needs the operator role/);
  }
  await page.getByRole("button", { name: "Rotate" }).click({ force: true });
  await expect(page.getByRole("listitem").filter({ hasText: "needs the operator role" })).toBeVisible();
  await expect(page.getByRole("alertdialog")).toHaveCount(0);
});
