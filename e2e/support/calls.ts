// Calls that must succeed, for setting a test up under any runner.
import assert from "node:assert/strict";
import type { CreatedEndpoint } from "@/lib/schemas/endpoint";
import type { PublishedEvent } from "@/lib/schemas/event";
import type { ApiReply, CallApi, CallOptions } from "./api";

export const NO_RETRIES = { retryPolicy: { delaysSeconds: [] } };

/** The body of a reply that must have this status. */
export async function bodyOf(status: number, replying: Promise<ApiReply>): Promise<ApiReply["body"]> {
  const reply = await replying;
  assert.equal(reply.status, status, `Expected ${status}, but got ${reply.status}: ${reply.text}`);
  return reply.body;
}

export function addEndpoint(api: CallApi, fields: object, options?: CallOptions): Promise<CreatedEndpoint> {
  return bodyOf(201, api("POST", "/v1/webhooks", fields, options));
}

export async function changeEndpoint(api: CallApi, id: string, fields: object): Promise<void> {
  await bodyOf(200, api("PATCH", `/v1/webhooks/${id}`, fields));
}

export function publishOne(api: CallApi, event: object, options?: CallOptions): Promise<PublishedEvent> {
  return bodyOf(202, api("POST", "/v1/events", event, options));
}

export async function publishAll(api: CallApi, events: object[]): Promise<PublishedEvent[]> {
  return (await bodyOf(202, api("POST", "/v1/events/batch", { events }))).data;
}
