import { describe, expect, it } from "vitest";
import { visibilityOf } from "@/lib/db/sql/visible";
import { readBacklog } from "@/lib/queue/reads/backlog";
import { inspectDelivery } from "@/lib/services/deliveries/inspect";
import { seedHistory } from "../support/seeded-history";
import { refusal, startStage } from "../support/stage";

const RETRY_IN_AN_HOUR = { retryPolicy: { delaysSeconds: [3600] } };

describe("retry now and cancel", () => {
  it("retry sends a waiting delivery at once, and then refuses", async () => {
    const stage = await startStage();
    const customer = await stage.customer(503, RETRY_IN_AN_HOUR);
    await stage.publish();
    await stage.dispatch();
    const waiting = await stage.delivery("status=pending");
    expect(waiting).toMatchObject({ attemptCount: 1, responseStatus: 503, cause: "gateway_error" });
    customer.answer = 200;

    const path = `/v1/webhook-deliveries/${waiting.id}/retry`;
    const retried = await stage.api("POST", path);
    expect(retried.status).toBe(200);
    expect(Date.parse(retried.body.nextAttemptAt)).toBeLessThanOrEqual(Date.now() + 1);
    await stage.dispatch();

    expect((await stage.api("GET", `/v1/webhook-deliveries/${waiting.id}`)).body).toMatchObject({
      status: "succeeded",
      nextAttemptAt: null,
      responsePreview: "ok",
      cause: null,
      attempts: [
        { number: 1, statusCode: 503, error: null },
        { number: 2, statusCode: 200, error: null },
      ],
    });
    expect(refusal(await stage.api("POST", path))).toBe("422 webhook_delivery_not_pending");
    expect(await stage.audited("delivery.retried")).toBe(1);
  });

  it("cancel ends a delivery unsent, and only its idempotency key can repeat it", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    await stage.publish();
    const path = `/v1/webhook-deliveries/${(await stage.delivery()).id}/cancel`;
    const options = { headers: { "idempotency-key": "cancel-once" } };

    const canceled = await stage.api("POST", path, undefined, options);
    expect(canceled).toMatchObject({ status: 200, body: { status: "canceled", nextAttemptAt: null } });
    expect((await stage.api("POST", path, undefined, options)).text).toBe(canceled.text);
    expect(refusal(await stage.api("POST", path))).toBe("422 webhook_delivery_not_pending");
    await stage.dispatch();
    expect(customer.requests).toEqual([]);
  });

  it("both refuse a delivery that is in flight", async () => {
    const stage = await startStage({ dispatch: true });
    let reply = () => {};
    const customer = await stage.customer(() => new Promise((resolve) => (reply = () => resolve(200))));
    await stage.publish();
    await expect.poll(() => customer.requests.length).toBe(1);
    const { id, nextAttemptAt } = await stage.delivery("status=delivering");

    expect(nextAttemptAt).toBeNull();
    for (const action of ["retry", "cancel"]) {
      const refused = await stage.api("POST", `/v1/webhook-deliveries/${id}/${action}`);
      expect(refusal(refused)).toBe("422 webhook_delivery_not_pending");
    }
    reply();
    await expect.poll(async () => (await stage.delivery()).status).toBe("succeeded");
  });
});

it("deleting an endpoint with a long queue leaves most of it to the worker, and keeps the history", async () => {
  const stage = await startStage();
  const customer = await stage.customer(200);
  const { db } = stage.runtime;
  const waiting = { at: Date.now(), endpointId: customer.id, status: "pending" } as const;
  await seedHistory(db, Array(5_000).fill(waiting));

  expect((await stage.api("DELETE", `/v1/webhooks/${customer.id}`)).status).toBe(204);
  expect(await db.queuedDelivery.count()).toBeGreaterThan(2_500);
  await stage.dispatch();

  expect(await db.finishedDelivery.count({ where: { status: "canceled" } })).toBe(5_000);
  expect(await stage.deliveries(`webhookId=${customer.id}&status=canceled`)).toHaveLength(100);
  expect(customer.requests).toEqual([]);
});

describe("inspecting a delivery", () => {
  it("links a replay with its original, and keeps worker names from a tenant", async () => {
    const stage = await startStage();
    await stage.customer(500);
    await stage.api("POST", "/v1/events", '{"type":"a","reference":"order 7","data":{"id":9007199254740993}}');
    await stage.dispatch();
    const { id } = await stage.delivery();
    const replay = await stage.api("POST", `/v1/webhook-deliveries/${id}/replay`);

    expect(await inspectDelivery(stage.context(), id)).toMatchObject({
      reference: "order 7",
      dataText: '{"id":9007199254740993}',
      waitingOn: null,
      lastPossibleAttemptAt: null,
      replays: [{ id: replay.body.id, status: "pending" }],
      attempts: [{ number: 1, worker: expect.any(String), facts: { address: "127.0.0.1" } }],
    });
    const forTenant = await inspectDelivery(stage.context({ kind: "portal", tenant: "default" }), id);
    expect(forTenant.attempts).toMatchObject([{ worker: null }]);
  });

  it("says that it waits for a worker, its retry, the one ahead of it, or the end of a pause", async () => {
    const stage = await startStage();
    const customer = await stage.customer(500, { retryPolicy: { delaysSeconds: [3600, 3600] }, ordered: true });
    const head = await stage.delivery(`eventId=${(await stage.publish()).id}`);
    const behind = await stage.delivery(`eventId=${(await stage.publish()).id}`);
    const inspect = (id: string) => inspectDelivery(stage.context(), id);
    expect((await inspect(head.id)).waitingOn).toEqual({ reason: "worker" });

    await stage.dispatch();
    const { waitingOn, nextAttemptAt, lastPossibleAttemptAt } = await inspect(head.id);
    expect(waitingOn).toEqual({ reason: "retry", until: nextAttemptAt });
    const hoursBetween = (Date.parse(lastPossibleAttemptAt ?? "") - Date.parse(nextAttemptAt ?? "")) / 3_600_000;
    expect(Math.abs(hoursBetween - 1)).toBeLessThanOrEqual(0.2);
    expect((await inspect(behind.id)).waitingOn).toEqual({ reason: "order", deliveryId: head.id });

    await customer.change({ status: "disabled" });
    expect((await inspect(behind.id)).waitingOn).toEqual({ reason: "paused" });
  });

  it.each([
    ["hold", {}, { reason: "hold", until: expect.any(String) }],
    ["rateLimit", { rateLimitPerSecond: 1 }, { reason: "rateLimit", limit: 1 }],
    ["maxConcurrency", { maxConcurrency: 1 }, { reason: "maxConcurrency", limit: 1 }],
  ])("names the %s that keeps it waiting", async (reason, fields, expected) => {
    const stage = await startStage({ dispatch: true });
    const customer = await stage.customer(200, {
      ...RETRY_IN_AN_HOUR,
      maxConcurrency: 1,
      timeoutSeconds: 30,
      ...fields,
    });
    if (reason === "hold")
      customer.answer = (_, response) => void response.writeHead(429, { "retry-after": "600" }).end();
    if (reason === "maxConcurrency") customer.answer = () => {};
    await stage.api("POST", "/v1/events/batch", { events: Array(100).fill({ type: "a", data: 1 }) });
    const [last] = await stage.deliveries();

    await expect.poll(async () => (await inspectDelivery(stage.context(), last?.id ?? "")).waitingOn).toEqual(expected);
  });

  it("says when the endpoint is slowed for failing, which a success ends", async () => {
    const stage = await startStage({ dispatch: true });
    const customer = await stage.customer(500, RETRY_IN_AN_HOUR);
    for (let i = 0; i < 5; i++) {
      await stage.api("POST", "/v1/events/batch", { events: Array(1_000).fill({ type: "a", data: 1 }) });
    }
    const [last] = await stage.deliveries();
    const inspect = () => inspectDelivery(stage.context(), last?.id ?? "");
    await expect.poll(async () => (await inspect()).waitingOn).toEqual({ reason: "failing" });
    expect((await readBacklog(stage.runtime.db, visibilityOf(stage.context().actor))).overdueSeconds).toBeNull();

    customer.answer = 200;
    await expect.poll(async () => (await inspect()).status).toBe("succeeded");
  });
});
