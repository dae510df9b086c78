import { formatPayload, type OutgoingEvent, type Payload } from "@/lib/domain/payload/format";
import type { PayloadFormat } from "@/lib/schemas/endpoint";
import type { HttpRequest } from "./connect/exchange";
import type { AddedHeaders } from "./stage";
import type { Target } from "./target";

/** What one attempt is to send. */
export interface Message {
  event: OutgoingEvent;
  format: PayloadFormat;
  /** Null for a ping. */
  deliveryId: string | null;
  attempt: number;
  replayed: boolean;
  /** The endpoint's last success, which tells a rotated secret from a wrong one. */
  lastSuccessAt: number | null;
}

export interface WebhookRequest extends HttpRequest {
  /** What this request holds that must not be stored, beyond the target's own secrets. */
  sensitive: string[];
}

/** The request for a message, as yet without credentials or signatures. */
export function render(target: Target, message: Message): WebhookRequest {
  const { body, contentType } = payloadOf(message);
  // biome-ignore format: one header a line
  const headers = [
    "content-type", contentType,
    "webhook-event-type", message.event.type,
    "webhook-attempt", String(message.attempt),
  ];
  if (message.deliveryId !== null) headers.push("webhook-delivery-id", message.deliveryId);
  if (message.replayed) headers.push("webhook-replayed", "true");
  for (const header of target.headers) headers.push(header[0], header[1]);
  return { method: "POST", path: target.path, headers, body, sensitive: [] };
}

export function addHeaders(request: WebhookRequest, { headers, sensitive }: AddedHeaders): void {
  for (const part of headers) request.headers.push(part);
  for (const value of sensitive) request.sensitive.push(value);
}

let latest: { event: OutgoingEvent; format: PayloadFormat; payload: Payload } | undefined;

/** An event's deliveries tend to start one after another, and can then share one body. */
function payloadOf({ event, format }: Message): Payload {
  if (latest?.event !== event || latest.format !== format) {
    latest = { event, format, payload: formatPayload(format, event) };
  }
  return latest.payload;
}
