import { describe, expect, it } from "vitest";
import { advanceOperations } from "@/lib/services/operations/advance";
import { startRecovery } from "@/lib/services/recoveries/start";
import { applyRetention } from "@/lib/services/retention/apply";
import { bodyOf } from "../support/calls";
import { NOTHING, preview, recover } from "../support/recovering";
import { DAY_MS, seedHistory } from "../support/seeded-history";
import { type Customer, type Stage, startStage } from "../support/stage";

const EVERYTHING = { include: ["failed", "missed", "pending", "unmatched"] };
const daysAgo = (days: number) => Date.now() - days * DAY_MS;

describe.each([
  ["stays", 30],
  ["is raised", 90],
  ["is unset", null],
])("after a sweep, when retention %s", (_fate, retentionDays) => {
  const start = () => startStage({ settings: { retentionDays: 90, payloadRetentionDays: 90 } });

  /** Successes ended 31 days ago, and so are deleted. Failures ended 28 days ago. */
  async function sweep({ runtime }: Stage) {
    const { finishedDelivery, installation } = runtime.db;
    await finishedDelivery.updateMany({ where: { status: "succeeded" }, data: { finishedAt: new Date(daysAgo(31)) } });
    await finishedDelivery.updateMany({ where: { status: "failed" }, data: { finishedAt: new Date(daysAgo(28)) } });
    await installation.updateMany({ data: { retentionDays: 30 } });
    while (await applyRetention(runtime));
    await installation.updateMany({ data: { retentionDays } });
  }

  async function resend(stage: Stage, { id: webhookId }: Customer, eventId?: string) {
    await bodyOf(202, stage.api("POST", `/v1/events/${eventId}/resend`, { webhookId }));
    await stage.dispatch();
  }

  it("an event whose success was deleted is not unmatched", async () => {
    const stage = await start();
    const [customer, other] = [await stage.customer(200), await stage.customer(500)];
    const [arrived] = await seedHistory(stage.runtime.db, [
      { at: daysAgo(32), endpointId: other.id, status: "failed" },
      { at: daysAgo(29) },
    ]);
    await resend(stage, customer, arrived?.eventId);
    await sweep(stage);
    expect(await preview(stage, customer, EVERYTHING)).toEqual({ ...NOTHING, unmatched: 1 });
  });

  it("a failure that outlived a resend's success is not sent, but one that was never resent is", async () => {
    const stage = await start();
    const customer = await stage.customer(200);
    const failure = { at: daysAgo(32), endpointId: customer.id, status: "failed" } as const;
    const [arrived, owed] = await seedHistory(stage.runtime.db, [failure, failure]);
    await resend(stage, customer, arrived?.eventId);
    await sweep(stage);
    await bodyOf(202, recover(stage, customer));
    await stage.dispatch();
    expect(customer.received()).toEqual([arrived?.eventId, owed?.eventId]);
  });

  it("a failed resend of an event that had arrived is not sent", async () => {
    const stage = await start();
    const customer = await stage.customer(500);
    const [arrived] = await seedHistory(stage.runtime.db, [{ at: daysAgo(32), endpointId: customer.id }]);
    await resend(stage, customer, arrived?.eventId);
    await sweep(stage);
    expect(await preview(stage, customer)).toEqual(NOTHING);
  });
});

it("reads a long period in pages, and counts each event once", async () => {
  const stage = await startStage();
  const { db } = stage.runtime;
  const types = Array.from({ length: 12_000 }, (_, n) => (n % 4 === 0 ? "order.placed" : "invoice.paid"));
  await seedHistory(
    db,
    types.map((type) => ({ at: daysAgo(1), type })),
  );
  const customer = await stage.customer(200);

  let mostRows = 0;
  const metered = db.$extends({
    query: {
      async $queryRaw({ args, query }) {
        const rows: unknown[] = await query(args);
        mostRows = Math.max(mostRows, rows.length);
        return rows;
      },
    },
  });
  const ctx = { ...stage.context(), runtime: { ...stage.runtime, db: metered as unknown as typeof db } };
  const { counts } = await startRecovery(ctx, customer.id, {
    since: "2020-01-01",
    include: ["unmatched"],
    dryRun: true,
  });
  expect([counts.unmatched, mostRows]).toEqual([12_000, 5_000]);

  await bodyOf(202, recover(stage, customer, EVERYTHING));
  while (await advanceOperations(stage.runtime));
  const planned = (await db.queuedDelivery.findMany({ orderBy: { seq: "asc" } })).map(({ eventId }) => eventId);
  expect(planned).toEqual([...new Set(planned)].sort());
  expect(planned).toHaveLength(12_000);
});
