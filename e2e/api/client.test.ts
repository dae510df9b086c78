import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ROUTES } from "@/lib/api/routes";
import { Hookwell, HookwellError } from "@/lib/client";
import { type Instance, startInstance } from "../support/instance";
import { type Receiver, type ReceiverHandler, startReceiver } from "../support/receiver";
import { buildScene } from "../support/scene";

let instance: Instance;
let receiver: Receiver;
let client: Hookwell;
beforeAll(async () => {
  [instance, receiver] = await Promise.all([startInstance(), startReceiver(() => 500)]);
  client = new Hookwell({ apiKey: instance.rootKey, baseUrl: `${instance.url}/` });
});
afterAll(() => Promise.all([instance.close(), receiver.close()]));

function pickKey({ "idempotency-key": key }: Record<string, string>): Record<string, string> {
  return key ? { "idempotency-key": key } : {};
}

/** Passes a request on to the real server. */
const forward: ReceiverHandler = async ({ path, headers, body }, response) => {
  const sent = body.length > 0 ? body : undefined;
  const reply = await instance.api(response.req.method ?? "", path, sent, { headers: pickKey(headers) });
  response.writeHead(reply.status, { "content-type": "application/json" }).end(reply.text);
};

/** A client behind a proxy that treats its first requests as `troubles` say, and forwards the rest. */
async function behindProxy(troubles: ReceiverHandler[], options: { maxRetries?: number; timeoutMs?: number } = {}) {
  const proxy = await startReceiver((request, response) => (troubles.shift() ?? forward)(request, response));
  onTestFinished(() => proxy.close());
  return {
    requests: proxy.requests,
    proxied: new Hookwell({ apiKey: instance.rootKey, baseUrl: proxy.url, ...options }),
  };
}

test("lists, retrieves and replays a delivery", async () => {
  const { eventId, failedId } = await buildScene(instance, "example", receiver.url);
  const page = await client.webhookDeliveries.list({ eventId, limit: 100 });
  expect(page).toMatchObject({ data: [{ id: failedId }], nextCursor: null });

  const { data: delivery } = await client.webhookDeliveries.retrieve(failedId);
  expect(delivery).toMatchObject({ status: "failed", attempts: [{ statusCode: 500 }] });

  const request = { deliveryId: delivery.id, idempotencyKey: `replay-${delivery.id}` };
  const replay = await client.webhookDeliveries.replay(request);
  expect(replay).toMatchObject({ status: "pending", replayed: true, replayOf: failedId });
  expect((await client.webhookDeliveries.replay(request)).id).toBe(replay.id);
});

test("has a working method for every route", async () => {
  const { tenant, url, webhookId, eventId, failedId, pendingId, recoveryId, keyId } = await buildScene(
    instance,
    "every:route",
    receiver.url,
  );
  const { events, eventTypes, webhooks, webhookDeliveries, recoveries, apiKeys } = client;
  const event = { tenant, type: "a", data: null };
  const since = new Date(0);
  const calls: Record<string, [() => Promise<unknown>, unknown]> = {
    publishEvent: [() => events.publish(event), { tenant, deliveryCount: 1 }],
    publishBatch: [() => events.publishBatch({ events: [event] }), { data: [{ tenant }] }],
    listEvents: [() => events.list({ tenant, createdAfter: since, cursor: null, limit: 1 }), { data: [{ type: "a" }] }],
    getEvent: [() => events.retrieve(eventId), { data: { data: { total: 1 } } }],
    explainRouting: [() => events.routing(eventId), { data: [{ webhookId, outcome: "matched" }] }],
    resendEvent: [() => events.resend({ eventId, webhookId }), { replayed: true }],
    putEventType: [() => eventTypes.put({ type: "orders/new", description: "New" }), { type: "orders/new" }],
    listEventTypes: [() => eventTypes.list({ limit: 1 }), { data: [{}] }],
    listEndpoints: [() => webhooks.list({ tenant }), { data: [{ id: webhookId }] }],
    createEndpoint: [() => webhooks.create({ tenant, url }), { secret: expect.any(String) }],
    getEndpoint: [() => webhooks.retrieve(webhookId), { data: { url } }],
    updateEndpoint: [() => webhooks.update({ webhookId, description: "New" }), { description: "New" }],
    pingEndpoint: [() => webhooks.test({ webhookId }), { success: false, statusCode: 500 }],
    diagnoseEndpoint: [() => webhooks.diagnosis(webhookId, { since }), { data: { health: "failing" } }],
    revealSecret: [() => webhooks.secret(webhookId), { data: { url } }],
    rotateSecret: [() => webhooks.rotateSecret({ webhookId, overlapSeconds: 0 }), { secret: expect.any(String) }],
    createPortalLink: [() => client.tenants.createPortalLink({ tenant }), { url: expect.any(String) }],
    listEndpointDeliveries: [() => webhooks.deliveries(webhookId, { status: "failed" }), { data: [{ id: failedId }] }],
    listDeliveries: [() => webhookDeliveries.list({ tenant, responseStatus: 500 }), { data: [{ id: failedId }] }],
    getDelivery: [() => webhookDeliveries.retrieve(failedId), { data: { id: failedId } }],
    replayDelivery: [() => webhookDeliveries.replay({ deliveryId: failedId }), { replayOf: failedId }],
    retryDelivery: [() => webhookDeliveries.retry({ deliveryId: pendingId }), { status: "pending" }],
    cancelDelivery: [() => webhookDeliveries.cancel({ deliveryId: pendingId }), { status: "canceled" }],
    startRecovery: [() => webhooks.recover({ webhookId, since, dryRun: true }), { counts: { missed: 0 } }],
    getRecovery: [() => recoveries.retrieve(recoveryId), { data: { id: recoveryId } }],
    cancelRecovery: [() => recoveries.cancel({ recoveryId }), { id: recoveryId }],
    createKey: [() => apiKeys.create({ name: "New" }), { key: expect.any(String) }],
    listKeys: [() => apiKeys.list({ limit: 1 }), { data: [{ name: "New" }] }],
    revokeKey: [() => apiKeys.revoke({ keyId }), undefined],
    listAudit: [() => client.auditLog.list({ action: "key.revoked" }), { data: [{ targetId: keyId }] }],
    erasePayload: [() => events.erasePayload({ eventId }), undefined],
    deleteEndpoint: [() => webhooks.delete({ webhookId }), undefined],
    readMetrics: [() => client.server.metrics(), { data: expect.stringContaining("# TYPE") }],
  };
  expect(Object.keys(calls).sort()).toEqual(ROUTES.map(({ name }) => name).sort());
  for (const [name, [call, result]] of Object.entries(calls))
    expect({ result: await call() }, name).toMatchObject({ result });
  expect(await client.server.health()).toEqual({ data: { status: "ok" } });
});

describe("retries", () => {
  const busy =
    (retryAfter: string): ReceiverHandler =>
    (_, response) => {
      const error = { code: "service_unavailable", message: "Busy.", retryable: true };
      response.writeHead(503, { "retry-after": retryAfter }).end(JSON.stringify({ error }));
    };
  const event = (tenant: string) => ({ tenant, type: "a", data: 1 });

  test("a publish whose reply was lost is stored once", async () => {
    const loseReply: ReceiverHandler = async ({ path, headers, body }, response) => {
      const stored = await instance.api("POST", path, body, { headers: pickKey(headers) });
      expect(stored.status).toBe(202);
      response.destroy();
    };
    const { proxied, requests } = await behindProxy([loseReply, () => 502]);
    const { id } = await proxied.events.publish(event("lost"));
    expect(requests).toHaveLength(3);
    expect((await client.events.list({ tenant: "lost" })).data).toMatchObject([{ id }]);
  });

  test("wait for Retry-After", async () => {
    const { proxied, requests } = await behindProxy([busy("2")]);
    await proxied.events.publish(event("patient"));
    expect(Number(requests[1]?.at) - Number(requests[0]?.at)).toBeGreaterThanOrEqual(1990);
  });

  test("end at maxRetries, with the key to try again later", async () => {
    const { proxied, requests } = await behindProxy([busy("0"), busy("0")], { maxRetries: 1 });
    const error = await proxied.events.publish(event("busy")).catch((thrown) => thrown);
    const idempotencyKey = requests[1]?.headers["idempotency-key"];
    expect(error).toMatchObject({ code: "service_unavailable", status: 503, retryable: true, idempotencyKey });
    expect(requests).toHaveLength(2);
  });

  test("a server that never answers times out", async () => {
    const { proxied } = await behindProxy([() => {}], { maxRetries: 0, timeoutMs: 200 });
    await expect(proxied.events.list()).rejects.toMatchObject({ code: "connection_failed", status: null });
  });

  test("never follow a refusal, a ping, a redirect or a very long Retry-After", async () => {
    const redirect: ReceiverHandler = (_, response) => response.writeHead(301, { location: "/v1/events" }).end();
    const { proxied, requests } = await behindProxy([forward, busy("0"), redirect, busy("3600")]);
    const refusal = await proxied.webhooks.retrieve("../events").catch((thrown) => thrown);
    expect(refusal).toBeInstanceOf(HookwellError);
    expect(refusal).toMatchObject({ code: "webhook_not_found", status: 404, retryable: false });
    await expect(proxied.webhooks.test({ webhookId: "wh_1" })).rejects.toMatchObject({ status: 503 });
    await expect(proxied.events.publish(event("moved"))).rejects.toMatchObject({ code: "unexpected_response" });
    await expect(proxied.events.list()).rejects.toMatchObject({ retryAfterMs: 3_600_000 });
    expect(requests).toHaveLength(4);
  });
});

test("bad options are named at once", () => {
  expect(() => new Hookwell({ apiKey: "hw_live_abc\n", baseUrl: instance.url })).toThrow(/^apiKey must be/);
  expect(() => new Hookwell({ apiKey: "hw_live_abc", baseUrl: "localhost:3000" })).toThrow(/^baseUrl must be/);
});

test("loads nothing outside its own folder", async () => {
  const { metafile } = await build({
    entryPoints: ["lib/client/index.ts"],
    bundle: true,
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((file) => !file.startsWith("lib/client/"))).toEqual([]);
});
