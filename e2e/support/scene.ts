import { expect } from "vitest";
import { type Environment, type Scope, scopeSchema } from "@/lib/schemas/actor";
import type { ApiReply, CallApi } from "./api";
import { bodyOf, NO_RETRIES } from "./calls";
import type { Instance } from "./instance";

export const ALL_SCOPES = scopeSchema.options;

interface Reach {
  environment?: Environment;
  tenant?: string;
  scopes?: Scope[];
}

/** A new key, with every scope unless told otherwise, and a way to call the API with it. */
export async function newKey(
  instance: Instance,
  reach: Reach = {},
): Promise<{ id: string; key: string; api: CallApi }> {
  const fields = { name: "Test key", scopes: ALL_SCOPES, ...reach };
  const { id, key } = await bodyOf(201, instance.api("POST", "/v1/api-keys", fields));
  return { id, key, api: (method, path, body, options) => instance.api(method, path, body, { key, ...options }) };
}

/** Checks a refusal's status and code, and that its message says each of `words`. */
export function expectRefusal(reply: ApiReply, status: number, code: string, ...words: string[]): void {
  expect({ status: reply.status, ...reply.body?.error }).toMatchObject({ status, code, retryable: status === 503 });
  for (const word of words) expect(reply.body.error.message).toContain(word);
}

/** One of everything, in one tenant in `live`. */
export interface Scene {
  tenant: string;
  url: string;
  webhookId: string;
  eventId: string;
  failedId: string;
  pendingId: string;
  recoveryId: string;
  keyId: string;
}

/** `url` must belong to a receiver that fails. */
export async function buildScene(instance: Instance, tenant: string, url: string): Promise<Scene> {
  const { api } = instance;
  const create = async (path: string, body: unknown): Promise<string> => {
    const reply = await api("POST", path, body);
    expect(reply.status, reply.text).toBeLessThan(300);
    return reply.body.id;
  };
  const deliveryOf = async (eventId: string): Promise<string> =>
    (await api("GET", `/v1/webhook-deliveries?eventId=${eventId}`)).body.data[0].id;

  const webhookId = await create("/v1/webhooks", { tenant, url, ...NO_RETRIES });
  const eventId = await create("/v1/events", { tenant, type: "invoice.paid", data: { total: 1 } });
  await instance.dispatch();
  const laterEventId = await create("/v1/events", { tenant, type: "invoice.paid", data: { total: 2 } });
  const recoveryId = await create(`/v1/webhooks/${webhookId}/recover`, { since: "2020-01-01", include: ["missed"] });
  await api("DELETE", `/v1/recoveries/${recoveryId}`);
  const keyId = await create("/v1/api-keys", { name: "Spare", tenant, scopes: ["admin"] });
  const [failedId, pendingId] = [await deliveryOf(eventId), await deliveryOf(laterEventId)];
  return { tenant, url, webhookId, eventId, failedId, pendingId, recoveryId, keyId };
}
