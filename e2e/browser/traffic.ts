import { Webhook } from "standardwebhooks";
import type { CallApi } from "@/e2e/support/api";
import { publishOne } from "@/e2e/support/calls";
import type { ReceivedRequest } from "@/e2e/support/receiver";
import type { Delivery } from "@/lib/schemas/delivery";
import { expect } from "./fixtures";

export async function publish(api: CallApi, tenant: string, data: unknown = {}, type = "order.paid"): Promise<string> {
  return (await publishOne(api, { type, tenant, data })).id;
}

/** Publishes an event, and waits until each of its deliveries has had an attempt recorded. */
export async function publishAndWait(api: CallApi, tenant: string): Promise<string> {
  const eventId = await publish(api, tenant);
  const allAttempted = async () => {
    const deliveries: Delivery[] = (await api("GET", `/v1/webhook-deliveries?eventId=${eventId}`)).body.data;
    return deliveries.length > 0 && deliveries.every(({ attemptCount }) => attemptCount > 0);
  };
  await expect.poll(allAttempted).toBe(true);
  return eventId;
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

/** Whether the stock library accepts the request. */
export function verifies(secret: string, request: ReceivedRequest): boolean {
  try {
    new Webhook(secret).verify(request.body, request.headers);
    return true;
  } catch {
    return false;
  }
}
