import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Prisma } from "@/lib/db/client";
import { idFloor } from "@/lib/platform/ids";
import { sweepCutOff } from "@/lib/queue/changes/cutoff";
import { finishPending } from "@/lib/queue/changes/finish";
import { queueTransaction } from "@/lib/queue/transaction";
import { inspectDelivery } from "@/lib/services/deliveries/inspect";
import { advanceOperations } from "@/lib/services/operations/advance";
import { bodyOf, publishAll } from "../support/calls";
import { NOTHING, preview, progress, recover } from "../support/recovering";
import { DAY_MS, seedHistory } from "../support/seeded-history";
import { type Customer, type Stage, startStage } from "../support/stage";

// As if every count were too long for the request.
vi.mock("@/lib/services/operations/count-briefly", () => ({ countBriefly: async () => {} }));

/** Takes steps until the count is complete, and returns what was counted after each. */
async function countUp(stage: Stage, id: string, kind: keyof typeof NOTHING) {
  const seen: number[] = [];
  for (let counting = true; counting; ) {
    expect(await advanceOperations(stage.runtime)).toBe(true);
    const now = await progress(stage, id);
    seen.push(now.counts[kind]);
    counting = now.counting;
  }
  return [...new Set(seen)];
}

function seedFailures(stage: Stage, { id: endpointId }: Customer, count: number) {
  return seedHistory(stage.runtime.db, Array(count).fill({ at: Date.now() - DAY_MS, endpointId, status: "failed" }));
}

describe("a count that outlasts the request", () => {
  it("is carried on by workers in bounded steps, and then completes the audit entry", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    await seedFailures(stage, customer, 11_000);
    const started = await bodyOf(202, recover(stage, customer));
    expect(started).toMatchObject({ status: "running", counting: true, counts: NOTHING });
    expect(await countUp(stage, started.id, "failed")).toEqual([0, 5_000, 10_000, 11_000]);
    const entry = await stage.runtime.db.auditEntry.findFirst({ where: { action: "recovery.started" } });
    expect(entry?.details).toMatchObject({ enable: false, counts: { ...NOTHING, failed: 11_000 } });
  });

  it("reads a bounded amount of payload in each step for a filter", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200, { status: "disabled", filter: { wanted: true } });
    const event = { type: "invoice.paid", data: { wanted: true, text: "x".repeat(1_000_000) } };
    for (let batch = 0; batch < 9; batch++) await publishAll(stage.api, Array(4).fill(event));
    const { id } = await bodyOf(202, recover(stage, customer, { enable: true }));
    expect(await countUp(stage, id, "missed")).toEqual([0, 34, 36]);
    await advanceOperations(stage.runtime);
    expect(await progress(stage, id)).toMatchObject({ status: "running", queued: 34 });
    await advanceOperations(stage.runtime);
    expect(await progress(stage, id)).toMatchObject({ status: "done", queued: 36 });
  });

  it("counts a delivery once, though it moves to the history between two steps", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    const [wanted] = await publishAll(
      stage.api,
      ["invoice.paid", "order.placed"].map((type) => ({ type, data: {} })),
    );
    await customer.change({ status: "disabled", eventTypes: ["invoice.*"] });
    // As a backlog of over a thousand is left until a worker has swept it.
    await stage.runtime.db.$executeRaw`
      UPDATE endpoint SET disabled_reason = 'auto', cutoff_seq = nextval('queued_delivery_seq_seq')`;
    const counts = { ...NOTHING, failed: 1, excluded: 1 };
    expect(await preview(stage, customer)).toEqual(counts);
    const { id } = await bodyOf(202, recover(stage, customer, { enable: true }));
    for (const _ of ["publishes", "pending", "cutoff"]) await advanceOperations(stage.runtime);
    expect(await progress(stage, id)).toMatchObject({ counting: true, counts });

    await queueTransaction(stage.runtime, (tx) => sweepCutOff(tx, customer.id));
    await stage.dispatch();
    expect(await progress(stage, id)).toMatchObject({ status: "done", counts, queued: 1 });
    expect(customer.received()).toEqual([wanted?.id]);
  });

  it("holds back what enabling would let go, until that is counted or the recovery is stopped", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    const event = await stage.publish();
    await customer.change({ status: "disabled" });
    const { id } = await bodyOf(202, recover(stage, customer, { enable: true }));
    const held = await inspectDelivery(stage.context(), (await stage.delivery()).id);
    expect(held.waitingOn).toEqual({ reason: "recovery" });
    expect(await bodyOf(200, stage.api("DELETE", `/v1/recoveries/${id}`))).toMatchObject({
      status: "canceled",
      counting: false,
    });
    await stage.dispatch();
    expect(customer.received()).toEqual([event.id]);
  });

  it("keeps no new event waiting, once what waited through the pause has been counted", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200, { status: "disabled" });
    const { id } = await bodyOf(202, recover(stage, customer, { enable: true }));
    for (const _ of ["publishes", "pending"]) await advanceOperations(stage.runtime);
    await stage.publish();
    expect(await progress(stage, id)).toMatchObject({ counting: true });
    expect((await inspectDelivery(stage.context(), (await stage.delivery()).id)).waitingOn).toEqual({
      reason: "worker",
    });
  });

  it("sends an event whose waiting delivery fails between two steps", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200);
    const event = await stage.publish();
    await bodyOf(202, recover(stage, customer));
    for (const _ of ["publishes", "pending", "cutoff"]) await advanceOperations(stage.runtime);
    await queueTransaction(stage.runtime, (tx) => finishPending(tx, Prisma.sql`true`, Prisma.sql`'failed'::text`));
    await stage.dispatch();
    expect(customer.received()).toEqual([event.id]);
  });

  it("stays above what retention sweeps between two pages", async () => {
    const stage = await startStage();
    const { db } = stage.runtime;
    const seeded = await seedHistory(
      db,
      Array.from({ length: 5_200 }, (_, n) => ({ at: Date.now() - DAY_MS + 2 * n })),
    );
    const customer = await stage.customer(200);
    const { id } = await bodyOf(202, recover(stage, customer, { include: ["unmatched"] }));
    for (const _ of ["publishes", "unrouted"]) await advanceOperations(stage.runtime);
    await db.bookmark.create({ data: { name: "retention.events", value: seeded[5_099]?.eventId ?? "" } });
    expect((await countUp(stage, id, "unmatched")).at(-1)).toBe(5_100);
  });

  it("names a write to the events that it has waited on for over a minute", async () => {
    const stage = await startStage();
    const { db, pool } = stage.runtime;
    const { id } = await bodyOf(202, recover(stage, await stage.customer(200)));
    await db.operation.updateMany({ data: { id: id.replace(/^.{13}/, idFloor("rec", Date.now() - 61_000)) } });
    const writer = await pool.connect();
    onTestFinished(() => writer.release(true));
    await writer.query("BEGIN; DELETE FROM event WHERE false");
    expect(await advanceOperations(stage.runtime)).toBe(false);
    await expect(advanceOperations(stage.runtime)).rejects.toThrow(/for over a minute\. End it \(.* is \d+\/\d+\)/);
  });

  it("leaves out what a later pause makes the endpoint miss", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200, { status: "disabled" });
    const missed = await stage.publish();
    const { id } = await bodyOf(202, recover(stage, customer, { enable: true }));
    await customer.change({ status: "disabled" });
    await stage.publish();
    expect(await countUp(stage, id, "missed")).toEqual([0, 1]);
    await customer.change({ status: "enabled" });
    await stage.dispatch();
    expect(customer.received()).toEqual([missed.id]);
  });
});

it("counts an event once for its several failures, in a dry run as in a recovery", async () => {
  const stage = await startStage();
  const customer = await stage.customer(500);
  const seeded = await seedFailures(stage, customer, 5_001);
  for (const row of [seeded.at(0), seeded.at(-1)]) {
    await bodyOf(202, stage.api("POST", `/v1/events/${row?.eventId}/resend`, { webhookId: customer.id }));
  }
  await stage.dispatch();
  expect(await preview(stage, customer)).toEqual({ ...NOTHING, failed: 5_001 });
  const { id } = await bodyOf(202, recover(stage, customer));
  expect((await countUp(stage, id, "failed")).at(-1)).toBe(5_001);
});
