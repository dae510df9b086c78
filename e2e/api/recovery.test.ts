import { describe, expect, it } from "vitest";
import { advanceOperations } from "@/lib/services/operations/advance";
import { latestRecovery } from "@/lib/services/recoveries/latest";
import { NOTHING, preview, progress, recover } from "../support/recovering";
import { DAY_MS, seedHistory } from "../support/seeded-history";
import { dispatchRetries } from "../support/sending";
import { refusal, startStage } from "../support/stage";

describe("what a recovery sends", () => {
  it("is what failed, was missed or waits, oldest first, and nothing the second time", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200, { ordered: true });
    await stage.publish();
    await stage.dispatch();
    customer.answer = 500;
    await customer.change({ status: "disabled" });
    const missed = await stage.publish();
    await customer.change({ status: "enabled" });
    const failed = await stage.publish();
    const erased = await stage.publish();
    // The older event now has the newer failed delivery.
    await stage.api("POST", `/v1/events/${missed.id}/resend`, { webhookId: customer.id });
    await stage.dispatch();
    await stage.api("DELETE", `/v1/events/${erased.id}/payload`);
    await customer.change({ status: "disabled" });
    const missedLater = await stage.publish();

    const counts = { ...NOTHING, failed: 2, missed: 1, unavailable: 1 };
    expect(await preview(stage, customer)).toEqual(counts);
    expect(refusal(await recover(stage, customer))).toBe("422 webhook_endpoint_disabled");
    await customer.change({ status: "enabled" });
    customer.answer = 200;
    customer.requests.length = 0;

    const started = await recover(stage, customer);
    expect(started).toMatchObject({ status: 202, body: { status: "running", counts, queued: 0 } });
    await stage.dispatch();
    expect(customer.received()).toEqual([missed.id, failed.id, missedLater.id]);
    expect(customer.requests.map(({ headers }) => headers["webhook-replayed"])).toEqual(["true", "true", "true"]);
    expect(await progress(stage, started.body.id)).toMatchObject({ status: "done", queued: 3 });
    expect(await latestRecovery(stage.context(), customer.id)).toEqual(await progress(stage, started.body.id));
    expect(await preview(stage, customer)).toEqual({ ...NOTHING, unavailable: 1 });
    expect(await stage.audited("recovery.started")).toBe(1);
  });

  it("covers an automatic disable: what it failed and what was published after it", async () => {
    const stage = await startStage();
    const customer = await stage.customer(500, { autoDisableAfter: 1 });
    const failed = await stage.publish();
    await stage.dispatch();
    const missed = await stage.publish();
    expect(await preview(stage, customer)).toEqual({ ...NOTHING, failed: 1, missed: 1 });

    customer.answer = 200;
    await customer.change({ status: "enabled" });
    await recover(stage, customer);
    await stage.dispatch();
    expect(await stage.deliveries("status=succeeded")).toMatchObject([
      { eventId: missed.id, replayOf: null },
      { eventId: failed.id, replayOf: (await stage.delivery("status=failed")).id },
    ]);
  });

  it("is done at once if there is nothing, and so stands in no other's way", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    for (const _ of [1, 2]) {
      const { status, body } = await recover(stage, customer);
      expect(status).toBe(202);
      expect(body).toMatchObject({ status: "done", counts: NOTHING, queued: 0, finishedAt: expect.any(String) });
      expect(await progress(stage, body.id)).toEqual(body);
    }
  });

  it("goes only to the endpoint that was asked for", async () => {
    const stage = await startStage();
    const [one, other] = [await stage.customer(500), await stage.customer(500)];
    await stage.publish();
    await stage.dispatch();
    one.answer = other.answer = 200;
    await recover(stage, one);
    await stage.dispatch();
    expect([one.requests.length, other.requests.length]).toEqual([2, 1]);
    expect(await preview(stage, other)).toEqual({ ...NOTHING, failed: 1 });
  });

  it("includes, at once, what has waited through a six-hour outage under the default policy", async () => {
    const stage = await startStage();
    const customer = await stage.customer(503, { retryPolicy: "extended" });
    const event = await stage.publish();
    await stage.dispatch();
    const { id } = await stage.delivery();
    // Seven failures take about six hours, and the eighth attempt is then four hours off.
    for (let failures = 1; failures < 7; failures++) await dispatchRetries(stage);
    expect(Date.parse((await stage.delivery()).nextAttemptAt ?? "") - Date.now()).toBeGreaterThan(3 * 3_600_000);
    customer.answer = 200;

    const { body } = await recover(stage, customer);
    await stage.dispatch();
    expect(await progress(stage, body.id)).toMatchObject({ counts: { ...NOTHING, pending: 1 }, queued: 1 });
    expect(await stage.delivery()).toMatchObject({ id, eventId: event.id, status: "succeeded", attemptCount: 8 });
  });

  it("counts an event as missed by the subscription and filter of its own time", async () => {
    const stage = await startStage();
    await stage.publish({ type: "invoice.paid" });
    const customer = await stage.customer(200, { status: "disabled", eventTypes: ["invoice.*"] });
    const wanted = [await stage.publish({ type: "invoice.paid" })];
    await stage.publish({ type: "order.placed", data: { total: 500 } });
    await stage.publish({ type: "invoice.paid", tenant: "other" });
    await customer.change({ eventTypes: ["order.*"], filter: { total: { $gt: 100 } } });
    await stage.publish({ type: "invoice.paid", data: { total: 500 } });
    await stage.publish({ type: "order.placed", data: { total: 5 } });
    wanted.push(await stage.publish({ type: "order.placed", data: { total: 500 } }));
    await customer.change({ status: "enabled", eventTypes: ["unrelated"], filter: null });
    await stage.publish({ type: "order.placed", data: { total: 500 } });
    await customer.change({ eventTypes: ["*"] });

    expect((await recover(stage, customer)).body.counts).toEqual({ ...NOTHING, missed: 2 });
    await stage.dispatch();
    expect(customer.received().sort()).toEqual(wanted.map((event) => event.id));
  });

  it("keeps to since, until and include", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    const at = Date.now() - DAY_MS;
    await seedHistory(
      stage.runtime.db,
      [-1, 0, 1, 2].flatMap((ms) =>
        (["failed", "pending", "canceled"] as const).map((status) => ({
          at: at + ms,
          endpointId: customer.id,
          status,
        })),
      ),
    );
    const period = { since: new Date(at), until: new Date(at + 1) };
    expect(await preview(stage, customer, period)).toEqual({ ...NOTHING, failed: 2, pending: 2 });
    expect(await preview(stage, customer, { include: ["failed"] })).toEqual({ ...NOTHING, failed: 4 });
    expect(await preview(stage, customer, { include: ["missed"] })).toEqual(NOTHING);
    expect(await preview(stage, customer, { since: "0001-01-01", until: "1960-01-01" })).toEqual(NOTHING);
    for (const bad of [{ since: undefined }, { since: "yesterday" }, { until: "2019-01-01" }, { include: [] }]) {
      expect(refusal(await recover(stage, customer, bad))).toBe("400 invalid_request");
    }
  });

  it("leaves out an event that someone replayed after it began", async () => {
    const stage = await startStage();
    const customer = await stage.customer(500);
    await stage.publish();
    await stage.dispatch();
    customer.answer = 200;
    const { body } = await recover(stage, customer);
    await stage.api("POST", `/v1/webhook-deliveries/${(await stage.delivery()).id}/replay`);
    await stage.dispatch();
    expect(await progress(stage, body.id)).toMatchObject({ status: "done", queued: 0 });
    expect(customer.requests).toHaveLength(2);
  });
});

describe("a long recovery", () => {
  const FAILED = 2_500;

  async function afterOneStep() {
    const stage = await startStage();
    const customer = await stage.customer(200);
    const failure = { at: Date.now() - DAY_MS, endpointId: customer.id, status: "failed" } as const;
    const seeded = await seedHistory(stage.runtime.db, Array(FAILED).fill(failure));
    const { id } = (await recover(stage, customer)).body;
    await advanceOperations(stage.runtime);
    expect(await progress(stage, id)).toMatchObject({ status: "running", queued: 1_000 });
    return { stage, customer, id, eventIds: seeded.map((row) => row.eventId) };
  }

  it("is carried on by other processes, each event once and in order", async () => {
    const { stage, id, eventIds } = await afterOneStep();
    const { databaseUrl } = stage.runtime.settings;
    await Promise.all(
      [1, 2].map(async () => {
        const { runtime } = await startStage({ settings: { databaseUrl } });
        while (await advanceOperations(runtime));
      }),
    );
    expect(await progress(stage, id)).toMatchObject({ status: "done", queued: FAILED });
    const queued = await stage.runtime.db.queuedDelivery.findMany({ orderBy: { seq: "asc" } });
    expect(queued.map((row) => row.eventId)).toEqual(eventIds);
  });

  it("is read and finished as the first release stored it", async () => {
    const { stage, id } = await afterOneStep();
    const counts = { failed: FAILED, missed: 0, pending: 0, unavailable: 0 };
    await stage.runtime.db.operation.updateMany({ data: { counts } });
    while (await advanceOperations(stage.runtime));
    const finished = { status: "done", queued: FAILED, eventTypes: ["*"], counts: { ...NOTHING, ...counts } };
    expect(await progress(stage, id)).toMatchObject(finished);
  });

  it("lets a new event go ahead of what it has queued", async () => {
    const { stage, customer, id } = await afterOneStep();
    await stage.api("DELETE", `/v1/recoveries/${id}`);
    const fresh = await stage.publish();
    await stage.dispatch();
    expect(customer.requests).toHaveLength(1_001);
    expect(customer.received().slice(0, 250)).toContain(fresh.id);
  });

  it("is the only one until it is canceled, and the next takes up the rest", async () => {
    const { stage, customer, id } = await afterOneStep();
    const second = await recover(stage, customer);
    expect(refusal(second)).toBe("409 recovery_running");
    expect(second.body.error.message).toContain(id);

    for (const _ of [1, 2]) {
      expect((await stage.api("DELETE", `/v1/recoveries/${id}`)).body).toMatchObject({ status: "canceled" });
    }
    expect(await advanceOperations(stage.runtime)).toBe(false);
    expect(await stage.audited("recovery.canceled")).toBe(1);

    const again = () =>
      recover(stage, customer, { include: ["failed"] }, { headers: { "idempotency-key": "recover-once" } });
    const [next, repeat] = await Promise.all([again(), again()]);
    expect(next).toMatchObject({ status: 202, body: { counts: { failed: FAILED - 1_000 } } });
    expect(repeat.text).toBe(next.text);
  });

  it("waits while the endpoint is paused, and ends when it is deleted", async () => {
    const { stage, customer, id } = await afterOneStep();
    await customer.change({ status: "disabled" });
    expect(await advanceOperations(stage.runtime)).toBe(false);
    await customer.change({ status: "enabled" });
    await advanceOperations(stage.runtime);
    await stage.api("DELETE", `/v1/webhooks/${customer.id}`);
    await advanceOperations(stage.runtime);
    expect(await progress(stage, id)).toMatchObject({ status: "canceled", queued: 2_000 });
  });
});
