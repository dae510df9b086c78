import { expect, it } from "vitest";
import { SWEEP_BATCH } from "@/lib/history/retention/sweep";
import { enqueueAgain } from "@/lib/queue/changes/enqueue";
import { queueTransaction } from "@/lib/queue/transaction";
import type { StoredRetention } from "@/lib/runtime/installation/retention";
import { applyRetention } from "@/lib/services/retention/apply";
import { DAY_MS, rowsRead, seedHistory } from "../support/seeded-history";
import { type Stage, startStage } from "../support/stage";

const daysAgo = (days: number) => Date.now() - days * DAY_MS;
const KEEP_NOTHING = { retentionDays: 0, payloadRetentionDays: 0 };

async function expire({ runtime }: Stage, retention: Partial<StoredRetention> = {}): Promise<void> {
  await runtime.db.installation.updateMany({ data: retention });
  while (await applyRetention(runtime));
}

/** What is left of each event: `whole`, `erased` or `gone`. */
function fates(stage: Stage, rows: { eventId: string }[]): Promise<string[]> {
  return Promise.all(
    rows.map(async ({ eventId }) => {
      const { status, body } = await stage.api("GET", `/v1/events/${eventId}`);
      if (status === 404) return "gone";
      return body.payloadAvailable ? "whole" : "erased";
    }),
  );
}

it("counts a delivery's age from when it finished, and deletes an event with its last delivery", async () => {
  const stage = await startStage({ settings: { retentionDays: 30, payloadRetentionDays: 7 } });
  const { id: endpointId } = await stage.customer(200);
  const rows = await seedHistory(stage.runtime.db, [
    { at: daysAgo(31), endpointId },
    { at: daysAgo(31) },
    { at: daysAgo(31), endpointId, status: "failed" },
    { at: daysAgo(8), endpointId },
    { at: daysAgo(6), endpointId },
  ]);
  await stage.runtime.db.finishedDelivery.updateMany({
    where: { status: "failed" },
    data: { finishedAt: new Date(daysAgo(29)) },
  });

  await expire(stage);
  expect(await fates(stage, rows)).toEqual(["gone", "gone", "erased", "erased", "whole"]);
  expect(await stage.deliveries()).toHaveLength(3);

  await expire(stage, { retentionDays: 28 });
  expect(await fates(stage, rows)).toEqual(["gone", "gone", "gone", "erased", "whole"]);
});

it("keeps what an unfinished delivery needs, and erases the payload once it has finished", async () => {
  const stage = await startStage();
  const customer = await stage.customer(200);
  const rows = await seedHistory(stage.runtime.db, [{ at: daysAgo(90), endpointId: customer.id, status: "pending" }]);
  await expire(stage);
  expect(await fates(stage, rows)).toEqual(["whole"]);

  await customer.change({ description: "A change wakes the endpoint's queue" });
  await stage.dispatch();
  expect(JSON.parse(String(customer.requests[0]?.body)).data).toEqual({});
  await expire(stage, { payloadRetentionDays: 0 });
  expect(await fates(stage, rows)).toEqual(["erased"]);
  expect((await stage.delivery()).status).toBe("succeeded");
});

it("erases a payload in the end, though retention was longer when its delivery finished", async () => {
  const stage = await startStage();
  const customer = await stage.customer(200);
  const rows = await seedHistory(stage.runtime.db, [{ at: daysAgo(10), endpointId: customer.id, status: "pending" }]);
  await expire(stage, { payloadRetentionDays: 7 });
  await customer.change({ description: "A change wakes the endpoint's queue" });
  await stage.dispatch();
  await stage.runtime.db.finishedDelivery.updateMany({ data: { finishedAt: new Date(daysAgo(1)) } });
  await expire(stage, { payloadRetentionDays: 20 });
  expect(await fates(stage, rows)).toEqual(["whole"]);
  await expire(stage, { payloadRetentionDays: 9 });
  expect(await fates(stage, rows)).toEqual(["erased"]);
});

it("does not erase payloads whose events the next batch deletes", async () => {
  const stage = await startStage();
  const { db } = stage.runtime;
  const { id: endpointId } = await stage.customer(200);
  await expire(stage);
  await seedHistory(db, Array(SWEEP_BATCH + 10).fill({ at: daysAgo(1), endpointId }));
  await db.finishedDelivery.updateMany({ data: { finishedAt: new Date(Date.now() - 1_000) } });

  await db.installation.updateMany({ data: KEEP_NOTHING });
  await applyRetention(stage.runtime);
  expect([await db.event.count(), await db.event.count({ where: { data: null } })]).toEqual([10, 0]);
});

it("waits for a replay that is committing, and then leaves its event alone", async () => {
  const stage = await startStage();
  const { db } = stage.runtime;
  const { id: endpointId } = await stage.customer(200);
  const rows = await seedHistory(db, [{ at: daysAgo(31), endpointId, status: "failed" }]);

  const { expiring } = await queueTransaction(stage.runtime, async (tx) => {
    const replay = { endpointId, payloadFormat: "raw", keepsFormat: true, replayOf: null, background: false };
    await enqueueAgain(
      tx,
      rows.map(({ eventId }) => ({ eventId, ...replay })),
    );
    const expiring = expire(stage);
    const blocked = () => db.$executeRaw`
      SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    await expect.poll(blocked).toBe(1);
    return { expiring };
  });
  await expiring;

  expect(await fates(stage, rows)).toEqual(["whole"]);
  expect((await stage.delivery()).status).toBe("pending");
});

it("fails a delivery that stays paused for a whole retention period", async () => {
  const stage = await startStage();
  const customer = await stage.customer(200);
  await stage.publish();
  await customer.change({ status: "disabled" });
  await expire(stage);
  expect((await stage.delivery()).status).toBe("pending");
  await expire(stage, KEEP_NOTHING);
  expect((await stage.delivery()).status).toBe("failed");
});

it("forgets an idempotency key after 24 hours and not before, however short the retention", async () => {
  const stage = await startStage();
  const publish = async () =>
    (await stage.api("POST", "/v1/events", { type: "a", data: 1 }, { headers: { "idempotency-key": "some-key" } })).body
      .id;
  const ageKey = async (days: number) => {
    await stage.runtime.db.idempotencyKey.updateMany({ data: { createdAt: new Date(daysAgo(days)) } });
    await expire(stage, KEEP_NOTHING);
  };
  const first = await publish();
  await ageKey(0.99);
  expect(await publish()).toBe(first);
  await ageKey(1.01);
  expect(await publish()).not.toBe(first);
});

it("leaves nothing of a deleted endpoint once its history has expired", async () => {
  const stage = await startStage();
  const { db } = stage.runtime;
  const [deleted, kept] = [await stage.customer(500), await stage.customer(500)];
  await stage.publish();
  await stage.dispatch();
  for (const { id } of [deleted, kept]) await stage.api("POST", `/v1/webhooks/${id}/recover`, { since: "2020-01-01" });
  await stage.dispatch();
  await stage.api("DELETE", `/v1/webhooks/${deleted.id}`);
  await db.endpoint.update({ where: { id: deleted.id }, data: { deletedAt: new Date(daysAgo(31)) } });
  await expire(stage);
  expect([await db.endpoint.count(), await db.operation.count()]).toEqual([2, 2]);

  await expire(stage, KEEP_NOTHING);
  expect(await db.endpoint.findMany({ select: { id: true } })).toEqual([{ id: kept.id }]);
  expect(await db.deliveryGroup.findMany({ select: { endpointId: true } })).toEqual([{ endpointId: kept.id }]);
  expect([await db.operation.count(), await db.event.count()]).toEqual([0, 0]);
});

it("works in bounded steps, and then reads next to nothing although old deliveries pin old events", async () => {
  const stage = await startStage();
  const { db, pool } = stage.runtime;
  const { id: endpointId } = await stage.customer(200);
  await seedHistory(db, [
    ...Array(3_000).fill({ at: daysAgo(50), endpointId, status: "pending" }),
    ...Array(SWEEP_BATCH + 10).fill({ at: daysAgo(40), endpointId }),
    ...Array(3_000).fill({ at: daysAgo(35), endpointId, status: "failed" }),
    ...Array(3_000).fill({ at: daysAgo(5), endpointId }),
  ]);
  await db.finishedDelivery.updateMany({ where: { status: "failed" }, data: { finishedAt: new Date(daysAgo(20)) } });

  expect(await applyRetention(stage.runtime)).toBe(true);
  expect(await db.finishedDelivery.count()).toBe(6_010);
  await Promise.all([expire(stage), expire(stage)]);
  expect([await db.finishedDelivery.count(), await db.event.count()]).toEqual([6_000, 9_000]);
  expect(await db.event.count({ where: { data: null } })).toBe(3_000);

  await pool.query("VACUUM ANALYZE");
  expect(await rowsRead(stage.runtime, applyRetention)).toBeLessThan(50);
});
