import type { Locator, Page } from "@playwright/test";
import type { CallApi } from "@/e2e/support/api";
import type { Delivery } from "@/lib/schemas/delivery";
import { expect } from "./fixtures";

/** The tenant's deliveries, newest first, once there are `count` of them and each has been attempted. */
export async function attempted(api: CallApi, tenant: string, count: number): Promise<Delivery[]> {
  const list = async (): Promise<Delivery[]> =>
    (await api("GET", `/v1/webhook-deliveries?tenant=${tenant}&limit=100`)).body.data;
  await expect
    .poll(async () => (await list()).map(({ attemptCount }) => attemptCount > 0))
    .toEqual(Array(count).fill(true));
  return list();
}

export function rowsOf(page: Page, table: string): Locator {
  return page.getByRole("table", { name: table }).locator("tbody tr");
}
