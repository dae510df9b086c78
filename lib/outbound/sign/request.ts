import { createHmac } from "node:crypto";
import type { Target } from "@/lib/outbound/target";

export interface Message {
  eventId: string;
  eventType: string;
  /** Null for a ping. */
  deliveryId: string | null;
  attempt: number;
  replayed: boolean;
  body: Buffer;
  contentType: string;
  /** The endpoint's last success, which tells a rotated secret from a wrong one. */
  lastSuccessAt: number | null;
}

export interface SignedRequest {
  method: "POST";
  path: string;
  /** Names and values in turn. */
  headers: string[];
  body: Buffer;
  signature: string;
}

/** Signs as Standard Webhooks lays down, once for each secret that still signs. */
export function signRequest(target: Target, message: Message, now: number): SignedRequest {
  const { eventId, body } = message;
  const timestamp = String(Math.floor(now / 1000));
  let signature = "";
  for (const { key, expiresAt } of target.signers) {
    if (expiresAt <= now) continue;
    const digest = createHmac("sha256", key).update(`${eventId}.${timestamp}.`).update(body).digest("base64");
    signature += signature ? ` v1,${digest}` : `v1,${digest}`;
  }
  // biome-ignore format: one header a line
  const headers = [
    "content-type", message.contentType,
    "webhook-id", eventId,
    "webhook-timestamp", timestamp,
    "webhook-signature", signature,
    "webhook-event-type", message.eventType,
    "webhook-attempt", String(message.attempt),
  ];
  if (message.deliveryId !== null) headers.push("webhook-delivery-id", message.deliveryId);
  if (message.replayed) headers.push("webhook-replayed", "true");
  for (const part of target.headers) headers.push(part);
  return { method: "POST", path: target.path, headers, body, signature };
}
