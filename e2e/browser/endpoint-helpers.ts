import type { Page } from "@playwright/test";
import { Webhook } from "standardwebhooks";
import type { CallApi } from "@/e2e/support/api";
import type { ReceivedRequest } from "@/e2e/support/receiver";
import type { Delivery } from "@/lib/schemas/delivery";
import type { CreatedEndpoint, CreateEndpointInput } from "@/lib/schemas/endpoint";
import { expect } from "./fixtures";

export const NO_RETRIES = { retryPolicy: { delaysSeconds: [] } };

export async function addEndpoint(api: CallApi, input: CreateEndpointInput): Promise<CreatedEndpoint> {
  const reply = await api("POST", "/v1/webhooks", input);
  expect(reply.status, reply.text).toBe(201);
  return reply.body;
}

export async function publish(api: CallApi, tenant: string, data: unknown = {}, type = "order.paid"): Promise<string> {
  const reply = await api("POST", "/v1/events", { type, tenant, data });
  expect(reply.status, reply.text).toBe(202);
  return reply.body.id;
}

/** Publishes an event, and waits until each of its deliveries has had an attempt recorded. */
export async function publishAndWait(api: CallApi, tenant: string): Promise<string> {
  const eventId = await publish(api, tenant);
  const attempted = async () => {
    const deliveries: Delivery[] = (await api("GET", `/v1/webhook-deliveries?eventId=${eventId}`)).body.data;
    return deliveries.length > 0 && deliveries.every(({ attemptCount }) => attemptCount > 0);
  };
  await expect.poll(attempted).toBe(true);
  return eventId;
}

/** Whether the stock library accepts the request. */
export function verifies(secret: string, request: ReceivedRequest): boolean {
  try {
    new Webhook(secret).verify(request.body, request.headers);
    return true;
  } catch {
    return false;
  }
}

/** Clicks a copy button and returns what it put on the clipboard. */
export async function copyWith(page: Page, name: string): Promise<string> {
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name }).click();
  await expect.poll(read).not.toBe("");
  return read();
}
