import { describe, expect, it, onTestFinished } from "vitest";
import { startRawReceiver } from "../support/receiver";
import { refusal, startStage } from "../support/stage";

const withKey = (key: string) => ({ headers: { "idempotency-key": key } });

async function failedDelivery() {
  const stage = await startStage();
  const customer = await stage.customer(500);
  const event = await stage.publish();
  await stage.dispatch();
  const original = await stage.delivery("status=failed");
  const path = `/v1/webhook-deliveries/${original.id}/replay`;
  return { stage, customer, event, original, path };
}

describe("replay", () => {
  it("sends the same body again as a new delivery, and leaves the original as it was", async () => {
    const { stage, customer, event, original, path } = await failedDelivery();
    await customer.change({ payloadFormat: "raw" });
    customer.answer = 200;

    const replay = await stage.api("POST", path);
    expect(replay.status).toBe(202);
    expect(replay.body).toMatchObject({
      status: "pending",
      eventId: event.id,
      webhookId: customer.id,
      payloadFormat: "envelope",
      replayed: true,
      replayOf: original.id,
      attemptCount: 0,
      attempts: [],
    });
    await stage.dispatch();

    const [first, second] = customer.requests;
    expect(second?.body).toEqual(first?.body);
    expect(second?.headers).toMatchObject({
      "webhook-id": event.id,
      "webhook-delivery-id": replay.body.id,
      "webhook-attempt": "1",
      "webhook-replayed": "true",
    });
    expect(await stage.deliveries()).toEqual([expect.objectContaining({ status: "succeeded" }), original]);
    expect(await stage.audited("delivery.replayed")).toBe(1);
  });

  it("replays once for simultaneous requests with one key, and repeats the answer after things change", async () => {
    const { stage, customer, path } = await failedDelivery();
    const replay = () => stage.api("POST", path, undefined, withKey("same-key"));
    const replies = await Promise.all(Array.from({ length: 8 }, replay));
    await customer.change({ status: "disabled" });
    replies.push(await replay());

    expect(new Set(replies.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect(replies[0]?.status).toBe(202);
    expect(await stage.deliveries()).toHaveLength(2);
    expect(await stage.audited("delivery.replayed")).toBe(1);
  });

  it("does not show the endpoint to a lesser key that repeats a request", async () => {
    const { stage, path } = await failedDelivery();
    const first = await stage.api("POST", path, undefined, withKey("same-key"));
    const key = await stage.key({ scopes: ["webhooks:write"] });
    const repeat = await stage.api("POST", path, undefined, { key, ...withKey("same-key") });
    expect(repeat.body.id).toBe(first.body.id);
    expect(repeat.body).not.toHaveProperty("webhookId");
  });
});

describe("replay refuses", () => {
  it("a body, a bad idempotency key, a key without the scope, and a delivery out of reach", async () => {
    const { stage, original, path } = await failedDelivery();
    const as = async (fields: Parameters<typeof stage.key>[0]) =>
      refusal(await stage.api("POST", path, undefined, { key: await stage.key(fields) }));

    expect(refusal(await stage.api("POST", path, {}))).toBe("400 invalid_webhook_replay_request");
    expect(refusal(await stage.api("POST", path, undefined, withKey("short")))).toBe("400 invalid_idempotency_key");
    expect(await as({})).toBe("403 insufficient_scope");
    expect(await as({ scopes: ["webhooks:write"], tenant: "other" })).toBe("404 webhook_delivery_not_found");
    expect(await as({ scopes: ["webhooks:write"], environment: "test" })).toBe("404 webhook_delivery_not_found");
    for (const id of ["del_missing", "%00"]) {
      const reply = await stage.api("POST", `/v1/webhook-deliveries/${id}/replay`);
      expect(refusal(reply)).toBe("404 webhook_delivery_not_found");
    }
    expect(await stage.deliveries()).toEqual([original]);
  });

  it("a delivery that is pending, canceled or succeeded", async () => {
    const stage = await startStage();
    await stage.customer(200);
    await stage.publish();
    await stage.dispatch();
    const { id } = await stage.delivery(`eventId=${(await stage.publish()).id}`);
    await stage.api("POST", `/v1/webhook-deliveries/${id}/cancel`);
    await stage.publish();

    for (const status of ["pending", "canceled", "succeeded"]) {
      const delivery = await stage.delivery(`status=${status}`);
      const reply = await stage.api("POST", `/v1/webhook-deliveries/${delivery.id}/replay`);
      expect(refusal(reply)).toBe("422 webhook_delivery_not_replayable");
      expect(reply.body.error.message).toContain(status);
    }
  });

  it("a delivery whose endpoint was deleted", async () => {
    const { stage, customer, path } = await failedDelivery();
    await stage.api("DELETE", `/v1/webhooks/${customer.id}`);
    expect(refusal(await stage.api("POST", path))).toBe("422 webhook_delivery_not_replayable");
  });

  it("a delivery whose payload is gone", async () => {
    const { stage, event, path } = await failedDelivery();
    await stage.api("DELETE", `/v1/events/${event.id}/payload`);
    expect(refusal(await stage.api("POST", path))).toBe("422 webhook_delivery_event_unavailable");
  });

  it("a disabled endpoint, and does not spend the idempotency key on the refusal", async () => {
    const { stage, customer, original, path } = await failedDelivery();
    await customer.change({ status: "disabled" });
    expect(refusal(await stage.api("POST", path, undefined, withKey("same-key")))).toBe(
      "422 webhook_endpoint_disabled",
    );
    expect(await stage.deliveries()).toEqual([original]);

    await customer.change({ status: "enabled" });
    expect((await stage.api("POST", path, undefined, withKey("same-key"))).status).toBe(202);
  });

  it("an idempotency key that was used for something else", async () => {
    const { stage, original, path } = await failedDelivery();
    await stage.api("POST", path, undefined, withKey("same-key"));
    const reply = await stage.api(
      "POST",
      `/v1/webhook-deliveries/${original.id}/retry`,
      undefined,
      withKey("same-key"),
    );
    expect(refusal(reply)).toBe("409 idempotency_key_reused");
  });

  it("retryably while the database is out of reach", async () => {
    const { port, close } = await startRawReceiver((socket) => socket.destroy());
    onTestFinished(close);
    const databaseUrl = `postgres://nobody@127.0.0.1:${port}/nothing`;
    const { api } = await startStage({ settings: { databaseUrl }, storeSettings: false });
    const path = "/v1/webhook-deliveries/del_any/replay";
    const replies = [await api("POST", path), await api("POST", path, undefined, withKey("some-key"))];

    expect(replies.map(refusal)).toEqual(["503 webhook_replay_unavailable", "503 idempotency_unavailable"]);
    for (const { body, headers } of replies) {
      expect(body.error.retryable).toBe(true);
      expect(Number(headers.get("retry-after"))).toBeGreaterThan(0);
    }
  });
});
