import { expect, it } from "vitest";
import { z } from "zod";
import { type Stage, startStage } from "@/e2e/support/stage";
import { newId } from "@/lib/platform/ids";
import { queueTransaction } from "@/lib/queue/transaction";
import { advanceOperations } from "./advance";
import { countBriefly } from "./count-briefly";
import { addItems, readItems } from "./items";
import type { OperationKind } from "./kind";
import { createOperation, endOperation } from "./row";

const inputSchema = z.object({ name: z.string(), pages: z.int(), pageSize: z.int() });
type Input = z.infer<typeof inputSchema>;

/** A kind that is no recovery. It finds numbered things a page at a time, and makes an event type of each. */
function cataloguing(trouble: { failOn?: string; waitOn?: string } = {}) {
  const released: string[] = [];
  const kind: OperationKind<Input, number, string | null> = {
    input: inputSchema,
    countCursor: z.int(),
    workCursor: z.string().nullable(),
    pausesWithEndpoint: false,
    async count(tx, { id, input: { name, pages, pageSize } }, page) {
      if (name === trouble.waitOn) return { next: "wait", cursor: page };
      const keys = Array.from({ length: pageSize }, (_, n) => `${name}.${page}.${n}`);
      await addItems(
        tx,
        id,
        keys.map((key) => ({ key, action: "add", targetId: key })),
      );
      const counted = { found: keys.length };
      return page + 1 < pages ? { next: "step", cursor: page + 1, counted } : { next: "work", cursor: null, counted };
    },
    async work(tx, { id, input }, after) {
      const items = await readItems(tx, id, { after, count: input.pageSize });
      await tx.eventType.createMany({ data: items.map(({ targetId }) => ({ environment: "live", type: targetId })) });
      if (input.name === trouble.failOn) throw new Error("The step failed");
      const last = items.at(-1);
      return last ? { next: "step", cursor: last.key, done: items.length } : { next: "done" };
    },
    release: async (_, { input }) => void released.push(input.name),
  };
  return { kind, kinds: { cataloguing: kind }, released };
}

async function begin({ runtime: { db } }: Stage, name: string, pages: number, pageSize = 2) {
  const id = newId("rec");
  const place = { environment: "live", tenant: null, endpointId: null };
  await createOperation(db, { id, kind: "cataloguing", ...place, input: { name, pages, pageSize }, cursor: 0 });
  return { id, read: () => db.operation.findUniqueOrThrow({ where: { id } }) };
}

it("counts and then works, each step once, whichever process takes it", async () => {
  const stage = await startStage();
  const other = await startStage({ settings: { databaseUrl: stage.runtime.settings.databaseUrl } });
  const { kinds, released } = cataloguing();
  const operation = await begin(stage, "a", 10);
  await Promise.all(
    [stage, other].map(async ({ runtime }) => {
      while ((await operation.read()).dueAt) await advanceOperations(runtime, kinds);
    }),
  );
  expect(await operation.read()).toMatchObject({ status: "done", counts: { found: 20 }, done: 20 });
  const { eventType, operationItem } = stage.runtime.db;
  expect([await eventType.count(), await operationItem.count(), released]).toEqual([20, 0, ["a"]]);
});

it("lets a small operation finish while a big one, or one that waits, is still counting", async () => {
  const stage = await startStage();
  const { kinds } = cataloguing({ waitOn: "waiting" });
  const all = [await begin(stage, "waiting", 1), await begin(stage, "big", 100), await begin(stage, "small", 1)];
  for (let step = 0; step < 8; step++) expect(await advanceOperations(stage.runtime, kinds)).toBe(true);
  const statuses = await Promise.all(all.map(async ({ read }) => (await read()).status));
  expect(statuses).toEqual(["counting", "counting", "done"]);
});

it("keeps an operation going behind many that wait", async () => {
  const stage = await startStage();
  const { kinds } = cataloguing({ waitOn: "waiting" });
  for (let n = 0; n < 25; n++) await begin(stage, "waiting", 1);
  const operation = await begin(stage, "a", 5);
  for (let step = 0; step < 12; step++) expect(await advanceOperations(stage.runtime, kinds)).toBe(true);
  expect((await operation.read()).counts).toEqual({ found: 10 });
});

it("undoes a step that fails, gives the others their turns, and tries it again later", async () => {
  const stage = await startStage();
  const { runtime } = stage;
  const { kind, kinds } = cataloguing({ failOn: "bad" });
  const bad = await begin(stage, "bad", 1);
  await countBriefly(runtime, kind, bad.id);
  await expect(advanceOperations(runtime, kinds)).rejects.toThrow("The step failed");
  expect([(await bad.read()).done, await runtime.db.eventType.count()]).toEqual([0, 0]);

  const good = await begin(stage, "good", 1);
  while (await advanceOperations(runtime, kinds));
  expect([(await good.read()).status, (await bad.read()).status]).toEqual(["done", "working"]);

  await runtime.db.operation.updateMany({ where: { id: bad.id }, data: { dueAt: new Date(0) } });
  while (await advanceOperations(runtime, cataloguing().kinds));
  expect(await bad.read()).toMatchObject({ status: "done", done: 2 });
});

it("is canceled at once however much it found, and its items go in later steps", async () => {
  const stage = await startStage();
  const { runtime } = stage;
  const { kind, kinds, released } = cataloguing();
  const operation = await begin(stage, "a", 3, 4_000);
  for (let page = 0; page < 3; page++) await advanceOperations(runtime, kinds);
  const cancel = () => queueTransaction(runtime, (tx) => endOperation(tx, kind, operation.id, "canceled"));
  expect([await cancel(), await cancel(), released]).toEqual([true, false, ["a"]]);

  const left = [await runtime.db.operationItem.count()];
  while (await advanceOperations(runtime, kinds)) left.push(await runtime.db.operationItem.count());
  expect(left).toEqual([7_000, 2_000, 0]);
  expect(await operation.read()).toMatchObject({ status: "canceled", done: 0, dueAt: null });
});
