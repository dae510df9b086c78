import { onTestFinished } from "vitest";
import { createSender, type Message, type SenderOptions, type TargetSpec } from "@/lib/outbound/sender";
import type { Outcome } from "@/lib/schemas/attempt";

export const SECRET = `whsec_${Buffer.from("a secret of thirty-two bytes ???").toString("base64")}`;

export type Send = (url: string, spec?: Partial<TargetSpec>, message?: Partial<Message>) => Promise<Outcome>;

/** A sender that may reach loopback, knows no name unless it is told, and closes when the current test ends. */
export function testSender(options: Partial<SenderOptions> = {}): Send {
  const sender = createSender({ allowNetworks: ["127.0.0.0/8"], resolve: async () => [], ...options });
  onTestFinished(() => sender.close());
  return (url, spec, message) =>
    sender.send(
      sender.prepare({
        url,
        headers: {},
        secrets: [{ value: SECRET, createdAt: 0, expiresAt: null }],
        timeoutSeconds: 20,
        environment: "live",
        allowHttp: false,
        setByTenant: false,
        ...spec,
      }),
      {
        eventId: "evt_1",
        eventType: "invoice.paid",
        deliveryId: "del_1",
        attempt: 1,
        replayed: false,
        body: Buffer.from('{"total":"12,50 €"}'),
        contentType: "application/json",
        lastSuccessAt: null,
        ...message,
      },
    );
}
