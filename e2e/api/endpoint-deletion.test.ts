import { expect, it } from "vitest";
import { inspectDelivery } from "@/lib/services/deliveries/inspect";
import { deleteEndpoint } from "@/lib/services/endpoints/delete";
import { DAY_MS, rowsRead, seedHistory } from "../support/seeded-history";
import { startStage } from "../support/stage";

const FINISHED = 12_000;
const WAITING = 12_000;

// A backlog can build up between two visits of autovacuum, and then the planner has no statistics on it.
it.each(["VACUUM ANALYZE", "VACUUM"])(
  "after %s, deleting an endpoint reads little and loses no delivery",
  async (upkeep) => {
    const stage = await startStage();
    const { db } = stage.runtime;
    const { id, requests } = await stage.customer(200);
    const past = { at: Date.now() - DAY_MS, endpointId: id };
    await seedHistory(db, [...Array(FINISHED).fill(past), ...Array(WAITING).fill({ ...past, status: "pending" })]);
    await stage.runtime.pool.query(upkeep);

    const read = await rowsRead(stage.runtime, (runtime) => deleteEndpoint({ ...stage.context(), runtime }, id));
    expect(read).toBeLessThan(WAITING / 2);

    await stage.dispatch();
    const ended = (status: string) => db.finishedDelivery.count({ where: { status } });
    expect([await ended("succeeded"), await ended("canceled")]).toEqual([FINISHED, WAITING]);
    expect(requests).toHaveLength(0);
  },
);

it("does not say that a deleted endpoint's backlog waits to be sent", async () => {
  const stage = await startStage();
  const { id } = await stage.customer(200);
  await seedHistory(
    stage.runtime.db,
    Array(1_001).fill({ at: Date.now() - DAY_MS, endpointId: id, status: "pending" }),
  );
  await deleteEndpoint(stage.context(), id);
  const left = await inspectDelivery(stage.context(), (await stage.delivery("status=pending")).id);
  expect(left).toMatchObject({ status: "pending", waitingOn: null });
});
