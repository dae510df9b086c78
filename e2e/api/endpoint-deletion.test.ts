import { expect, it } from "vitest";
import { deleteEndpoint } from "@/lib/services/endpoints/delete";
import { DAY_MS, rowsRead, seedHistory } from "../support/seeded-history";
import { startStage } from "../support/stage";

const FINISHED = 12_000;
const WAITING = 12_000;

it("deleting an endpoint reads neither its history nor its whole queue, and loses no delivery", async () => {
  const stage = await startStage();
  const { db } = stage.runtime;
  const { id, requests } = await stage.customer(200);
  const past = { at: Date.now() - DAY_MS, endpointId: id };
  await seedHistory(db, [...Array(FINISHED).fill(past), ...Array(WAITING).fill({ ...past, status: "pending" })]);
  await stage.runtime.pool.query("VACUUM ANALYZE");

  const read = await rowsRead(stage.runtime, (runtime) => deleteEndpoint({ ...stage.context(), runtime }, id));
  expect(read).toBeLessThan(WAITING / 2);

  await stage.dispatch();
  const ended = (status: string) => db.finishedDelivery.count({ where: { status } });
  expect([await ended("succeeded"), await ended("canceled")]).toEqual([FINISHED, WAITING]);
  expect(requests).toHaveLength(0);
});
