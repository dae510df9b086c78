import { expect, onTestFinished } from "vitest";
import { type CommandOptions, type Server, startHookwell } from "../support/process";
import { type Receiver, type ReceiverHandler, startReceiver } from "../support/receiver";
import { scratchFolder } from "../support/scratch";

/** These last until the test ends. */
export async function serverForTest(options?: CommandOptions): Promise<Server> {
  const server = await startHookwell(options);
  onTestFinished(async () => void (await server.stop()));
  return server;
}

export async function folderForTest(): Promise<string> {
  const { path, remove } = await scratchFolder();
  onTestFinished(remove);
  return path;
}

/** A receiver with an endpoint that leads to it. */
export async function subscribe(server: Server, handler?: ReceiverHandler): Promise<Receiver & { secret: string }> {
  const receiver = await startReceiver(handler);
  onTestFinished(receiver.close);
  const endpoint = await server.api("POST", "/v1/webhooks", { url: receiver.url, timeoutSeconds: 30 });
  expect(endpoint.status).toBe(201);
  return { ...receiver, secret: endpoint.body.secret };
}

export async function publish(server: Server, data: unknown = {}): Promise<string> {
  const reply = await server.api("POST", "/v1/events", { type: "invoice.paid", data });
  expect(reply.status).toBe(202);
  return reply.body.id;
}

export async function statusOf(server: Server, eventId: string): Promise<string | undefined> {
  return (await server.api("GET", `/v1/webhook-deliveries?eventId=${eventId}`)).body.data?.[0]?.status;
}

export async function expectDelivered(server: Server, eventId: string): Promise<void> {
  await expect.poll(() => statusOf(server, eventId), { timeout: 60_000 }).toBe("succeeded");
}
