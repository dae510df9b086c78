import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { createSender, type Message, type Sender, type SenderOptions, type TargetSpec } from "@/lib/outbound/sender";
import type { Outcome } from "@/lib/schemas/attempt";

export const SECRET = `whsec_${Buffer.from("a secret of thirty-two bytes ???").toString("base64")}`;

/** `body` is sent as it is. */
type MessageChanges = Partial<Message> & { body?: Buffer };

export type Send = (url: string, spec?: Partial<TargetSpec>, message?: MessageChanges) => Promise<Outcome>;

/** A sender that may reach loopback, knows no name unless it is told, and closes when the current test ends. */
export function senderForTest(options: Partial<SenderOptions> = {}): Sender {
  const sender = createSender({ allowNetworks: ["127.0.0.0/8"], resolve: async () => [], ...options });
  onTestFinished(() => sender.close());
  return sender;
}

/** Sends with such a sender, preparing the target anew each time. */
export function testSender(options: Partial<SenderOptions> = {}): Send {
  const sender = senderForTest(options);
  return (url, spec, message) => sender.send(sender.prepare(testSpec(url, spec)), testMessage(message));
}

export function testSpec(url: string, changes: Partial<TargetSpec> = {}): TargetSpec {
  return {
    url,
    headers: {},
    secrets: [{ value: SECRET, createdAt: 0, expiresAt: null }],
    timeoutSeconds: 20,
    environment: "live",
    allowHttp: false,
    setByTenant: false,
    ...changes,
  };
}

export function testMessage({ body = Buffer.from('{"total":"12,50 €"}'), ...changes }: MessageChanges = {}): Message {
  return {
    event: { id: "evt_1", type: "invoice.paid", tenant: "default", createdAt: new Date(), data: body },
    format: "raw",
    deliveryId: "del_1",
    attempt: 1,
    replayed: false,
    lastSuccessAt: null,
    ...changes,
  };
}

/** Runs a reproduction in a real shell, with each mask filled in by `SECRET`. */
export async function runReproduction(script: string): Promise<void> {
  const filledIn = script.replaceAll("****", SECRET);
  await promisify(execFile)("sh", ["-ec", filledIn], { env: { ...process.env, no_proxy: "*" }, timeout: 30_000 });
}
