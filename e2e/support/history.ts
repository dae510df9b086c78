import { type Actor, PORTAL_PERMISSIONS, ROLE_PERMISSIONS } from "@/lib/schemas/actor";
import type { Endpoint } from "@/lib/schemas/endpoint";
import type { PublishedEvent } from "@/lib/schemas/event";
import { addEndpoint as create, NO_RETRIES, publishAll } from "./calls";
import type { Instance } from "./instance";

export const SUPPORT: Partial<Actor> = { kind: "user", permissions: ROLE_PERMISSIONS.support };

export function portalOf(tenant: string): Partial<Actor> {
  return { kind: "portal", tenant, permissions: PORTAL_PERMISSIONS };
}

/** An endpoint whose deliveries end after one attempt. */
export function addEndpoint(hookwell: Instance, fields: object, key?: string): Promise<Endpoint> {
  return create(hookwell.api, { ...NO_RETRIES, ...fields }, { key });
}

export function publishMany(hookwell: Instance, fields: object, count = 1): Promise<PublishedEvent[]> {
  const events = Array.from({ length: count }, () => ({ type: "invoice.paid", data: {}, ...fields }));
  return publishAll(hookwell.api, events);
}
