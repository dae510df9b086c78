import type { OutgoingEvent } from "./format";

export function pingEvent(id: string, endpoint: { id: string; tenant: string }): OutgoingEvent {
  const data = Buffer.from(JSON.stringify({ webhookId: endpoint.id }));
  return { id, type: "ping", tenant: endpoint.tenant, createdAt: new Date(), data };
}
