import type { PayloadFormat } from "@/lib/schemas/endpoint";

export const PAYLOAD_FORMATS: Record<PayloadFormat, { label: string; body: string }> = {
  envelope: { label: "Envelope", body: "The event's id, type and timestamp around its data." },
  raw: { label: "Raw", body: "The event's data alone, byte for byte." },
  cloudevents: { label: "CloudEvents", body: "CloudEvents 1.0 in structured mode." },
  slack: { label: "Slack", body: "A short summary for a chat channel." },
};
