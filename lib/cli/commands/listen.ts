import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { OperatorError } from "@/lib/platform/operator-error";
import { createEndpointSchema } from "@/lib/schemas/endpoint";
import { drain, listenOn } from "../http/listener";
import { stopSignal } from "../signals";

export interface ListenOptions {
  port: number;
  /** Without it, requests are printed but not verified. */
  secret?: string;
  /** The reply to a request that verifies. */
  status?: number;
}

/** A local receiver that verifies and prints what it gets, until it is stopped. */
export async function listen({ port, secret, status = 200 }: ListenOptions): Promise<void> {
  if (!createEndpointSchema.shape.secret.safeParse(secret).success) {
    throw new OperatorError("--secret must be an endpoint's whole secret: whsec_ followed by base64.");
  }
  const webhook = secret ? new Webhook(secret) : null;
  const stopped = stopSignal();
  const server = await listenOn({ host: "127.0.0.1", port });
  server.on("request", async (request, response) => {
    const body = await buffer(request).catch(() => null);
    if (!body) return;
    const problem = webhook && signatureProblem(webhook, request, body);
    const verdict = problem ? `refused (${problem})` : webhook ? "verified" : "not verified";
    response.writeHead(problem ? 401 : status).end(problem ? `Invalid signature: ${problem}` : verdict);
    console.log(printable(`${headline(request)} ${verdict}, answered ${response.statusCode}\n${body}\n`));
  });
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  console.log("Hookwell must run with HOOKWELL_ALLOW_NETWORKS=127.0.0.0/8 to send here.");
  console.log(webhook ? "" : "Signatures are not checked. Pass the endpoint's secret as --secret to verify them.\n");
  await stopped;
  await drain(server);
}

function signatureProblem(webhook: Webhook, { headers }: IncomingMessage, body: Buffer): string | null {
  try {
    webhook.verify(body, headers as Record<string, string>);
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}

function headline({ method, url, headers }: IncomingMessage): string {
  const attempt = headers["webhook-attempt"] && `attempt ${headers["webhook-attempt"]}`;
  const replayed = headers["webhook-replayed"] && "replayed";
  const time = new Date().toISOString();
  const parts = [time, method, url, headers["webhook-event-type"], headers["webhook-id"], attempt, replayed];
  return `${parts.filter(Boolean).join(" ")}:`;
}

/** A sender's text must not be able to drive the terminal. */
function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\t\n]/gu, "\uFFFD");
}
