import { describe, expect, it, vi } from "vitest";
import { scheduledDelayMs } from "@/lib/domain/retry";
import { inspectDelivery } from "@/lib/services/deliveries/inspect";
import { addEndpoint, bodyOf, NO_RETRIES } from "../support/calls";
import { forThisTest } from "../support/for-test";
import { startReceiver } from "../support/receiver";
import { dispatchRetries } from "../support/sending";
import { type Stage, startStage } from "../support/stage";
import { letPass } from "../support/time";

const TWO_RETRIES = { retryPolicy: { delaysSeconds: [3600, 7200] }, autoDisableAfter: 1 };
const DISABLED_AT_ONCE = { ...NO_RETRIES, autoDisableAfter: 1 };
const CLOSE = { connection: "close" };

const endpointOf = (stage: Stage, id: string) => bodyOf(200, stage.api("GET", `/v1/webhooks/${id}`));
const retryNow = async (stage: Stage) =>
  bodyOf(200, stage.api("POST", `/v1/webhook-deliveries/${(await stage.delivery()).id}/retry`));

describe("an attempt that a person brings forward", () => {
  it.each([
    ["Retry now", retryNow],
    [
      "a recovery",
      (stage: Stage, id: string) =>
        bodyOf(202, stage.api("POST", `/v1/webhooks/${id}/recover`, { since: "2020-01-01" })),
    ],
  ])("with %s costs no allowance and leaves the schedule", async (_, bringForward) => {
    const stage = await startStage();
    const customer = await stage.customer(500, TWO_RETRIES);
    await stage.publish();
    await stage.dispatch();
    const { id, nextAttemptAt } = await stage.delivery();
    const lastPossible = async () => (await inspectDelivery(stage.context(), id)).lastPossibleAttemptAt;
    const last = await lastPossible();

    for (let extra = 1; extra <= 3; extra++) {
      await bringForward(stage, customer.id);
      expect(await lastPossible()).toBe(last);
      await stage.dispatch();
      expect(await stage.delivery()).toMatchObject({ status: "pending", attemptCount: 1 + extra, nextAttemptAt });
    }
    expect(await lastPossible()).toBe(last);
    expect(await endpointOf(stage, customer.id)).toMatchObject({ status: "enabled", consecutiveFailures: 0 });

    await dispatchRetries(stage);
    const wait = Date.parse((await stage.delivery()).nextAttemptAt ?? "") - Date.now();
    expect(Math.abs(wait - (scheduledDelayMs(TWO_RETRIES.retryPolicy, id, 2) ?? 0))).toBeLessThan(60_000);
    await dispatchRetries(stage);
    expect(await stage.delivery()).toMatchObject({ status: "failed", attemptCount: 6 });
    expect(customer.requests.map(({ headers }) => headers["webhook-attempt"]).join()).toBe("1,2,3,4,5,6");
  });

  it("is the scheduled one if its time has come before it starts", async () => {
    const stage = await startStage();
    await stage.customer(500, { retryPolicy: { delaysSeconds: [3600] } });
    await stage.publish();
    await stage.dispatch();
    await retryNow(stage);
    await retryNow(stage);
    await letPass(stage, "2 hours");
    await stage.dispatch();
    expect(await stage.delivery()).toMatchObject({ status: "failed", attemptCount: 2 });
  });

  it("is followed by a longer Retry-After", async () => {
    const stage = await startStage();
    const customer = await stage.customer(500, { retryPolicy: { delaysSeconds: [600] } });
    await stage.publish();
    await stage.dispatch();
    customer.answer = (_, response) => void response.writeHead(503, { "retry-after": "3000" }).end();
    await retryNow(stage);
    await stage.dispatch();
    expect(Date.parse((await stage.delivery()).nextAttemptAt ?? "")).toBeGreaterThan(Date.now() + 2_900_000);
  });
});

describe("a failure that is Hookwell's own", () => {
  async function expectUnharmed(stage: Stage, webhookId: string, cause: string, attemptCount: number) {
    expect(await stage.delivery(`status=pending&webhookId=${webhookId}`)).toMatchObject({ cause, attemptCount });
    expect(await endpointOf(stage, webhookId)).toMatchObject({ status: "enabled", consecutiveFailures: 0 });
  }

  it("is a sender_error when the attempt throws, and the worker carries on", async () => {
    const stage = await startStage({ settings: { logLevel: "silent" } });
    const customer = await stage.customer(200, DISABLED_AT_ONCE);
    vi.spyOn(stage.runtime.sender, "send").mockRejectedValueOnce(new Error("A fault that quotes hunter2"));
    await stage.publish();
    await stage.dispatch();
    await expectUnharmed(stage, customer.id, "sender_error", 1);
    expect(JSON.stringify(await stage.delivery())).not.toContain("hunter2");

    await dispatchRetries(stage);
    expect(await stage.delivery()).toMatchObject({ status: "succeeded", attemptCount: 2 });
  });

  it("is a sender_error when there is no file to spare, and disables nothing however long it lasts", async () => {
    const noFiles = () => Promise.reject(Object.assign(new Error("Too many open files"), { code: "EMFILE" }));
    const stage = await startStage({ resolve: noFiles });
    const { id } = await addEndpoint(stage.api, { url: "https://receiver.test", ...DISABLED_AT_ONCE });
    await stage.publish();
    for (let day = 0; day < 7; day++) {
      await stage.dispatch();
      await letPass(stage, "1 day");
    }
    await expectUnharmed(stage, id, "sender_error", 7);

    await stage.runtime.pool.query("UPDATE queued_delivery SET own_failures = 100");
    await stage.dispatch();
    expect((await stage.delivery()).status).toBe("failed");
    expect(await endpointOf(stage, id)).toMatchObject({ status: "enabled", consecutiveFailures: 0 });
  });

  it("is retried within seconds, however many attempts people brought forward before it", async () => {
    const stage = await startStage({ settings: { logLevel: "silent" } });
    await stage.customer(500, TWO_RETRIES);
    await stage.publish();
    await stage.dispatch();
    for (let extra = 0; extra < 8; extra++) {
      await retryNow(stage);
      await stage.dispatch();
    }
    vi.spyOn(stage.runtime.sender, "send").mockRejectedValueOnce(new Error("A fault"));
    await dispatchRetries(stage);
    expect(Date.parse((await stage.delivery()).nextAttemptAt ?? "")).toBeLessThan(Date.now() + 10_000);
  });

  it("includes a block on an address that was allowed before the server's settings changed", async () => {
    const resolve = async () => ["127.0.0.1"];
    const stage = await startStage({ resolve });
    const { port } = await forThisTest(startReceiver());
    const named = await addEndpoint(stage.api, { url: `http://receiver.test:${port}`, ...DISABLED_AT_ONCE });
    await stage.publish();
    await stage.dispatch();
    const literal = await stage.customer(200, DISABLED_AT_ONCE);

    const { databaseUrl } = stage.runtime.settings;
    const restarted = await startStage({ resolve, settings: { databaseUrl, allowNetworks: [] } });
    await restarted.publish();
    await restarted.dispatch();
    for (const { id } of [named, literal]) await expectUnharmed(stage, id, "destination_blocked", 1);
  });

  it("does not include a name that has moved to a private address", async () => {
    let address = "127.0.0.1";
    const stage = await startStage({ resolve: async () => [address], settings: { allowNetworks: ["127.0.0.1/32"] } });
    const { port } = await forThisTest(startReceiver((_, response) => void response.writeHead(200, CLOSE).end()));
    const { id } = await addEndpoint(stage.api, { url: `http://receiver.test:${port}`, ...DISABLED_AT_ONCE });
    await stage.publish();
    await stage.dispatch();

    address = "127.0.0.2";
    await stage.publish();
    await stage.dispatch();
    expect(await stage.delivery("status=failed")).toMatchObject({ cause: "destination_blocked" });
    expect(await endpointOf(stage, id)).toMatchObject({ status: "disabled" });
  });
});
