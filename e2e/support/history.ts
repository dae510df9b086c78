import { expect } from "vitest";
import { type Actor, PORTAL_PERMISSIONS, ROLE_PERMISSIONS } from "@/lib/schemas/actor";
import type { Endpoint } from "@/lib/schemas/endpoint";
import type { PublishedEvent } from "@/lib/schemas/event";
import type { Instance } from "./instance";

export const SUPPORT: Partial<Actor> = { kind: "user", permissions: ROLE_PERMISSIONS.support };

export function portalOf(tenant: string): Partial<Actor> {
  return { kind: "portal", tenant, permissions: PORTAL_PERMISSIONS };
}

/** An endpoint whose deliveries end after one attempt. */
export async function addEndpoint(hookwell: Instance, fields: object, key?: string): Promise<Endpoint> {
  const reply = await hookwell.api("POST", "/v1/webhooks", { retryPolicy: { delaysSeconds: [] }, ...fields }, { key });
  expect(reply.status, reply.text).toBe(201);
  return reply.body;
}

export async function publishMany(hookwell: Instance, fields: object, count = 1): Promise<PublishedEvent[]> {
  const events = Array.from({ length: count }, () => ({ type: "invoice.paid", data: {}, ...fields }));
  const reply = await hookwell.api("POST", "/v1/events/batch", { events });
  expect(reply.status, reply.text).toBe(202);
  return reply.body.data;
}
