import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { fire } from "@/e2e/support/diagnosing";
import { forThisTest } from "@/e2e/support/for-test";
import { startReceiver } from "@/e2e/support/receiver";
import { deliveries, instanceForTest, subscribe } from "@/e2e/support/sending";

test("a ping is one signed request, also to a disabled endpoint, and no delivery", async () => {
  const { api } = await instanceForTest();
  const { id, secret, requests } = await subscribe(api, undefined, { status: "disabled" });
  const phase = expect.any(Number);
  expect((await api("POST", `/v1/webhooks/${id}/test`)).body).toEqual({
    success: true,
    statusCode: 200,
    error: null,
    cause: null,
    durationMs: phase,
    timings: { dnsMs: null, connectMs: phase, tlsMs: null, waitMs: phase, readMs: phase },
    responsePreview: "ok",
    explanation: null,
  });
  const verified = requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
  expect(verified).toMatchObject([{ type: "ping", data: { webhookId: id } }]);
  expect(await deliveries(api)).toEqual([]);
});

test("a ping that fails says why, is not retried and does not count against the endpoint", async () => {
  const instance = await instanceForTest();
  const { id, requests } = await subscribe(instance.api, () => 405, { autoDisableAfter: 1 });
  expect(await instance.api("POST", `/v1/webhooks/${id}/test`)).toMatchObject({
    status: 200,
    body: { success: false, cause: "method_not_allowed", explanation: { fix: "Accept POST on this route." } },
  });
  await instance.dispatch();
  expect(requests).toHaveLength(1);
  const { body } = await instance.api("GET", `/v1/webhooks/${id}`);
  expect(body).toMatchObject({ status: "enabled", consecutiveFailures: 0, failingSince: null });
});

test("a name that moves to a blocked address after saving is blocked for ping and delivery alike", async () => {
  const receiver = await forThisTest(startReceiver());
  let address = "127.0.0.2";
  const instance = await instanceForTest({
    settings: { allowNetworks: ["127.0.0.2/32"] },
    resolve: async () => [address],
  });
  const saved = await instance.api("POST", "/v1/webhooks", { url: `http://moving.test:${receiver.port}` });
  expect(saved.status).toBe(201);
  address = "127.0.0.1";
  expect((await instance.api("POST", `/v1/webhooks/${saved.body.id}/test`)).body.cause).toBe("destination_blocked");
  await fire(instance, ["a"]);
  const [delivery] = await deliveries(instance.api);
  expect(delivery).toMatchObject({ status: "pending", cause: "destination_blocked" });
  expect(JSON.stringify(delivery)).not.toMatch(/moving|127\.0/);
  expect(receiver.sockets.size).toBe(0);
});

test("a reply that is not text is recorded once, with a clean preview", async () => {
  const instance = await instanceForTest();
  await subscribe(instance.api, (_, response) => void response.writeHead(500).end(Buffer.from([0x00, 0xff, 0xfe])));
  await fire(instance, ["a"]);
  expect(await deliveries(instance.api)).toMatchObject([{ attemptCount: 1, responsePreview: "\uFFFD\uFFFD" }]);
});
