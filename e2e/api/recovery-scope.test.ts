import { describe, expect, it } from "vitest";
import { bodyOf, publishAll } from "../support/calls";
import { NOTHING, preview, progress, recover } from "../support/recovering";
import { type Customer, refusal, type Stage, startStage } from "../support/stage";

const EVERYTHING = { include: ["failed", "missed", "pending", "unmatched"] };
const RETRY_LATER = { retryPolicy: { delaysSeconds: [3600] } };

function resend(stage: Stage, customer: Customer, eventId: string) {
  return bodyOf(202, stage.api("POST", `/v1/events/${eventId}/resend`, { webhookId: customer.id }));
}

async function cancel(stage: Stage, { id }: { id: string }) {
  expect((await stage.api("POST", `/v1/webhook-deliveries/${id}/cancel`)).body.status).toBe("canceled");
}

/** Recovers to a receiver that now works, and returns the ids of the events that it then gets. */
async function recovered(stage: Stage, customer: Customer, fields?: object) {
  customer.answer = 200;
  customer.requests.length = 0;
  await bodyOf(202, recover(stage, customer, fields));
  await stage.dispatch();
  return customer.received().sort();
}

describe("what a person canceled", () => {
  it("is not recovered after retention has deleted the delivery, while another endpoint keeps the event", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200, { status: "disabled" });
    await stage.customer(500, RETRY_LATER);
    const { id } = await stage.publish();
    await customer.change({ status: "enabled" });
    await cancel(stage, await resend(stage, customer, id));
    await stage.runtime.db.installation.updateMany({ data: { retentionDays: 1e-9 } });
    await stage.dispatch();

    expect(await stage.deliveries(`webhookId=${customer.id}`)).toEqual([]);
    expect(await recovered(stage, customer)).toEqual([]);
  });

  it("is not recovered, whether it was missed or had failed, until a later resend fails", async () => {
    const stage = await startStage();
    const customer = await stage.customer(500);
    const failed = await stage.publish();
    await stage.dispatch();
    await customer.change({ status: "disabled", ...RETRY_LATER });
    await stage.publish();
    await customer.change({ status: "enabled" });
    await recover(stage, customer);
    await stage.dispatch();
    const waiting = await stage.deliveries("status=pending");
    expect(waiting).toHaveLength(2);
    for (const delivery of waiting) await cancel(stage, delivery);

    expect(await recovered(stage, customer)).toEqual([]);
    expect(await preview(stage, customer)).toEqual(NOTHING);

    customer.answer = 500;
    await customer.change({ retryPolicy: { delaysSeconds: [] } });
    await resend(stage, customer, failed.id);
    await stage.dispatch();
    expect(await recovered(stage, customer)).toEqual([failed.id]);
  });

  it("is not recovered as unmatched, nor for a resend that failed before the cancel", async () => {
    const stage = await startStage();
    const unmatched = await stage.publish();
    const customer = await stage.customer(500, RETRY_LATER);
    await cancel(stage, await resend(stage, customer, unmatched.id));
    const event = await stage.publish();
    await stage.dispatch();
    await customer.change({ retryPolicy: { delaysSeconds: [] } });
    await resend(stage, customer, event.id);
    await stage.dispatch();
    await cancel(stage, await stage.delivery("status=pending"));
    expect(await recovered(stage, customer)).toEqual([]);
    expect(await preview(stage, customer, EVERYTHING)).toEqual(NOTHING);
  });

  it("is left out by a recovery that had already begun", async () => {
    const stage = await startStage();
    const customer = await stage.customer(500);
    const event = await stage.publish();
    await stage.dispatch();
    await bodyOf(202, recover(stage, customer));
    await cancel(stage, await resend(stage, customer, event.id));
    await stage.dispatch();
    expect(customer.requests).toHaveLength(1);
  });
});

describe("the present subscription", () => {
  /** Of each kind that is owed: a large invoice, a small one and an order. */
  async function owedOfEachKind() {
    const stage = await startStage();
    const customer = await stage.customer(500);
    const wanted: string[] = [];
    for (const next of [RETRY_LATER, { status: "disabled" }, { status: "enabled" }] as const) {
      wanted.push((await stage.publish({ data: { total: 500 } })).id);
      await publishAll(stage.api, [
        { type: "invoice.paid", data: { total: 5 } },
        { type: "order.placed", data: { total: 500 } },
      ]);
      await stage.dispatch();
      await customer.change(next as Parameters<Customer["change"]>[0]);
    }
    const narrow = () => customer.change({ eventTypes: ["invoice.*"], filter: { total: { $gt: 100 } } });
    return { stage, customer, wanted, narrow };
  }

  it("decides what is sent, and the rest is counted as excluded", async () => {
    const { stage, customer, wanted, narrow } = await owedOfEachKind();
    await narrow();
    const counts = await preview(stage, customer);
    expect(await recovered(stage, customer)).toEqual(wanted);
    expect(counts).toEqual({ ...NOTHING, failed: 1, pending: 1, missed: 1, excluded: 4 });
    expect(await stage.deliveries("status=pending")).toMatchObject([{ attemptCount: 1 }, { attemptCount: 1 }]);
  });

  it("does not end a waiting delivery, which is therefore not excluded", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    const { id } = await stage.publish();
    await customer.change({ status: "disabled", eventTypes: ["order.*"] });
    expect(await preview(stage, customer)).toEqual(NOTHING);
    expect(await recovered(stage, customer, { enable: true })).toEqual([id]);
  });

  it("is asked again while the recovery runs", async () => {
    const { stage, customer, wanted, narrow } = await owedOfEachKind();
    const { id } = await bodyOf(202, recover(stage, customer));
    await narrow();
    customer.requests.length = 0;
    await stage.dispatch();
    expect(customer.received().sort()).toEqual(wanted);
    expect(await progress(stage, id)).toMatchObject({ status: "done", queued: 3 });
  });

  it("is narrowed further by eventTypes, and what that leaves out is not counted", async () => {
    const { stage, customer } = await owedOfEachKind();
    const orders = { eventTypes: ["order.*"] };
    expect(await preview(stage, customer, orders)).toEqual({ ...NOTHING, failed: 1, pending: 1, missed: 1 });
    expect(await recovered(stage, customer, orders)).toHaveLength(3);
    expect(customer.requests.map(({ body }) => JSON.parse(String(body)).type)).toEqual(Array(3).fill("order.placed"));
    const entry = await stage.runtime.db.auditEntry.findFirst({ where: { action: "recovery.started" } });
    expect(entry?.details).toMatchObject({ ...orders, enable: false });
    for (const eventTypes of [[], ["*.placed"], "order.placed"]) {
      expect(refusal(await recover(stage, customer, { eventTypes }))).toBe("400 invalid_request");
    }
  });

  it("brings in what it did not match then, or what is older than the endpoint, only when asked", async () => {
    const stage = await startStage();
    const large = { data: { total: 500 } };
    const unmatched = [await stage.publish(large)];
    const customer = await stage.customer(200, { eventTypes: ["invoice.*"], filter: { total: { $gt: 100 } } });
    await stage.publish(large);
    await stage.dispatch();
    unmatched.push(await stage.publish(), await stage.publish({ type: "order.placed" }));
    await stage.publish({ type: "user.created" });
    await stage.publish({ data: { total: 0 } });
    await stage.publish({ tenant: "other" });
    await stage.api("DELETE", `/v1/events/${(await stage.publish({ type: "order.placed" })).id}/payload`);
    await customer.change({ status: "disabled" });
    const missed = await stage.publish(large);
    unmatched.push(await stage.publish());
    await customer.change({ status: "enabled", eventTypes: ["invoice.*", "order.*"], filter: { total: { $gt: 0 } } });

    expect(await preview(stage, customer)).toEqual({ ...NOTHING, missed: 1 });
    expect(await preview(stage, customer, EVERYTHING)).toEqual({ ...NOTHING, missed: 1, unmatched: 4, unavailable: 1 });
    expect(await recovered(stage, customer, { include: ["unmatched"] })).toEqual(unmatched.map(({ id }) => id));
    expect(await recovered(stage, customer, EVERYTHING)).toEqual([missed.id]);
  });
});

it("counts an event under the same kind whatever is included", async () => {
  const stage = await startStage();
  const customer = await stage.customer(500, { status: "disabled" });
  const event = await stage.publish();
  await customer.change({ status: "enabled" });
  await resend(stage, customer, event.id);
  await stage.dispatch();
  expect((await preview(stage, customer, { include: ["missed"] })).missed).toBe(0);
  expect(await preview(stage, customer)).toEqual({ ...NOTHING, failed: 1 });
});

describe("the corrected payload format", () => {
  const bodies = (customer: Customer) => customer.requests.map(({ body }) => String(body));

  it("is used for what failed and for what waits", async () => {
    const stage = await startStage();
    const customer = await stage.customer(400);
    await stage.publish();
    await stage.dispatch();
    await customer.change(RETRY_LATER);
    await stage.publish();
    await stage.dispatch();
    await customer.change({ payloadFormat: "raw" });
    await recovered(stage, customer);
    expect(bodies(customer)).toEqual(['{"total":12}', '{"total":12}']);
  });

  it("is in place before enabling lets a paused delivery go", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    await stage.publish();
    await customer.change({ status: "disabled", payloadFormat: "raw" });
    await bodyOf(202, recover(stage, customer, { enable: true }));
    expect(await stage.delivery()).toMatchObject({ status: "pending", payloadFormat: "raw" });
    await stage.dispatch();
    expect(bodies(customer)).toEqual(['{"total":12}']);
  });

  it("costs a paused delivery one extra attempt, not two", async () => {
    const stage = await startStage();
    const customer = await stage.customer(400, RETRY_LATER);
    await stage.publish();
    await stage.dispatch();
    await customer.change({ status: "disabled", payloadFormat: "raw" });
    const { id } = await bodyOf(202, recover(stage, customer, { enable: true }));
    await stage.dispatch();
    expect(bodies(customer).slice(1)).toEqual(['{"total":12}']);
    expect(await progress(stage, id)).toMatchObject({ status: "done", queued: 1 });
  });

  describe.each(["Retry now", "a recovery"])("on %s", (way) => {
    /** The format that a waiting delivery then goes out in. It follows a failed one, if `origin` says how. */
    async function formatSent(origin?: "replay" | "recovery") {
      const stage = await startStage();
      const customer = await stage.customer(400, origin ? {} : RETRY_LATER);
      await stage.publish();
      await stage.dispatch();
      await customer.change(RETRY_LATER);
      const path = async (query?: string) => `/v1/webhook-deliveries/${(await stage.delivery(query)).id}`;
      if (origin)
        await bodyOf(202, origin === "replay" ? stage.api("POST", `${await path()}/replay`) : recover(stage, customer));
      await stage.dispatch();

      await customer.change({ payloadFormat: "raw" });
      customer.answer = 200;
      if (way === "Retry now") await bodyOf(200, stage.api("POST", `${await path("status=pending")}/retry`));
      else await bodyOf(202, recover(stage, customer));
      await stage.dispatch();
      const { payloadFormat } = await stage.delivery("status=succeeded");
      expect(bodies(customer).at(-1) === '{"total":12}').toBe(payloadFormat === "raw");
      return payloadFormat;
    }

    it("is given to a first delivery", async () => expect(await formatSent()).toBe("raw"));
    it("is given to a recovered one", async () => expect(await formatSent("recovery")).toBe("raw"));
    it("is not given to a replay", async () => expect(await formatSent("replay")).toBe("envelope"));
  });
});
