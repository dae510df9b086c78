import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { addEndpoint, bodyOf } from "../support/calls";
import { eventually, gate, publishNumbered, subscribe } from "../support/sending";
import { startStage } from "../support/stage";

const QUICK_ANSWERS = 300;
const SLOTS = 4;

/** A receiver that was quick, so that the worker claimed far ahead, and that now holds every request it has. */
async function stalledEndpoint() {
  const stage = await startStage({ dispatch: true });
  const stall = gate();
  const customer = await stage.customer(
    (...call) => (customer.requests.length <= QUICK_ANSWERS ? 200 : stall.handler(...call)),
    { maxConcurrency: SLOTS, timeoutSeconds: 30 },
  );
  const published = await publishNumbered(stage.api, 600);
  await eventually(() => expect(customer.requests).toHaveLength(QUICK_ANSWERS + SLOTS));
  const sent = new Set(customer.received());
  const next = published.find((id) => !sent.has(id)) as string;
  async function finish() {
    stall.open(200);
    await eventually(async () => expect(await stage.runtime.db.queuedDelivery.count()).toBe(0));
  }
  return { stage, customer, next, finish };
}

describe("a delivery that a worker has claimed but not started", () => {
  it("can be canceled, and is then never sent", async () => {
    const { stage, customer, next, finish } = await stalledEndpoint();
    const { id } = await stage.delivery(`eventId=${next}`);
    expect(await bodyOf(200, stage.api("POST", `/v1/webhook-deliveries/${id}/cancel`))).toMatchObject({
      status: "canceled",
    });
    await finish();
    expect(customer.received()).toHaveLength(599);
    expect(customer.received()).not.toContain(next);
  });

  it("is not sent a second after its payload was erased", async () => {
    const { stage, customer, next, finish } = await stalledEndpoint();
    await bodyOf(204, stage.api("DELETE", `/v1/events/${next}/payload`));
    await sleep(1_000);
    await finish();
    expect(customer.received()).toHaveLength(599);
    expect(await stage.delivery(`eventId=${next}`)).toMatchObject({ status: "canceled", attemptCount: 0 });
  });

  it("ends once its payload is erased, even if its endpoint is then paused", async () => {
    const { stage, customer, next } = await stalledEndpoint();
    await bodyOf(204, stage.api("DELETE", `/v1/events/${next}/payload`));
    await customer.change({ status: "disabled" });
    await expect
      .poll(async () => (await stage.delivery(`eventId=${next}`)).status, { timeout: 10_000 })
      .toBe("canceled");
  });

  it("shows as pending again, although the endpoint still answers now and then", async () => {
    const stage = await startStage({ dispatch: true });
    const customer = await stage.customer(() => (customer.requests.length <= QUICK_ANSWERS ? 200 : sleep(1_500, 200)), {
      maxConcurrency: SLOTS,
    });
    await publishNumbered(stage.api, 600);
    await eventually(() => expect(customer.requests.length).toBeGreaterThanOrEqual(QUICK_ANSWERS + 2 * SLOTS));
    const delivering = async () => (await stage.deliveries("status=delivering")).length;
    await expect.poll(delivering, { timeout: 5_000 }).toBeLessThanOrEqual(3 * SLOTS);
    customer.answer = 200;
  });
});

it("a slow commit to many endpoints is followed by few statements, and each delivery is sent once", async () => {
  const ENDPOINTS = 100;
  const stage = await startStage({ dispatch: true });
  const { db, pool } = stage.runtime;
  const { url, requests } = await subscribe(stage.api);
  for (let i = 1; i < ENDPOINTS; i++) await addEndpoint(stage.api, { url });
  const finished = (count: number) => eventually(async () => expect(await db.finishedDelivery.count()).toBe(count));
  await stage.publish();
  await finished(ENDPOINTS);
  await pool.query(`
    CREATE SEQUENCE updates;
    CREATE FUNCTION count_update() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM nextval(''updates''); RETURN NULL; END';
    CREATE TRIGGER counted AFTER UPDATE ON queued_delivery EXECUTE FUNCTION count_update();
    CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(1); RETURN NULL; END';
    CREATE TRIGGER slow AFTER INSERT ON event EXECUTE FUNCTION linger()`);

  await stage.publish();
  await finished(2 * ENDPOINTS);
  expect(requests).toHaveLength(2 * ENDPOINTS);
  expect((await pool.query("SELECT last_value::int FROM updates")).rows[0].last_value).toBeLessThan(ENDPOINTS / 4);
});
