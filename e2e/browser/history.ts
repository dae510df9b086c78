import type { Locator, Page } from "@playwright/test";
import type { CallApi } from "@/e2e/support/api";
import type { Delivery } from "@/lib/schemas/delivery";
import { expect } from "./fixtures";

/** The id of an endpoint whose deliveries end after one attempt, unless the fields say otherwise. */
export async function addEndpoint(api: CallApi, fields: object): Promise<string> {
  const reply = await api("POST", "/v1/webhooks", { retryPolicy: { delaysSeconds: [] }, ...fields });
  expect(reply.status, reply.text).toBe(201);
  return reply.body.id;
}

export async function publish(api: CallApi, fields: object): Promise<string> {
  const reply = await api("POST", "/v1/events", { type: "invoice.paid", data: {}, ...fields });
  expect(reply.status, reply.text).toBe(202);
  return reply.body.id;
}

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
