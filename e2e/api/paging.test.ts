import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { WINDOW_ROWS } from "@/lib/history/paging/newest";
import type { Page } from "@/lib/schemas/common";
import type { DeliveryQuery } from "@/lib/schemas/delivery";
import { listDeliveries } from "@/lib/services/deliveries/list";
import { listEvents } from "@/lib/services/events/list";
import { type Instance, startInstance } from "../support/instance";
import { type Past, rowsRead, type Seeded, seedHistory } from "../support/seeded-history";

// Common values fill a page from the window of newest rows. Rare ones, and most pairs, have to go past it.
const ROWS = 12 * WINDOW_ROWS;
const START = Date.parse("2025-01-01T00:00:00Z");
const TENANTS = ["big", "big", "small", "tiny"];
const TYPES = ["common", "uncommon", "rare"];
const OUTCOMES = [
  [1000, { status: "succeeded", cause: null, responseStatus: 200 }],
  [900, { status: "pending", cause: "gateway_error", responseStatus: 503 }],
  [400, { status: "failed", cause: "server_error", responseStatus: 500 }],
  [20, { status: "pending", cause: null, responseStatus: null }],
  [4, { status: "failed", cause: "timeout", responseStatus: null }],
  [2, { status: "pending", cause: "gone", responseStatus: 410 }],
  [2, { status: "delivering", cause: null, responseStatus: null }],
  [2, { status: "canceled", cause: "gone", responseStatus: 410 }],
  [2, { status: "succeeded", cause: null, responseStatus: 204 }],
] as const;

let instance: Instance;
let newestFirst: Seeded[];
const endpointIds: string[] = [];

function weighted<Value>(choices: readonly (readonly [number, Value])[]): fc.Arbitrary<Value> {
  return fc.oneof(...choices.map(([weight, value]) => ({ weight, arbitrary: fc.constant(value) })));
}

beforeAll(async () => {
  instance = await startInstance();
  for (const tenant of TENANTS) {
    endpointIds.push((await instance.api("POST", "/v1/webhooks", { url: "http://127.0.0.1:9/", tenant })).body.id);
  }
  const row = fc.tuple(
    weighted([800, 150, 20, 2].map((weight, i) => [weight, { endpointId: endpointIds[i], tenant: TENANTS[i] }])),
    weighted([900, 30, 2].map((weight, i) => [weight, TYPES[i]])),
    weighted<Partial<Past>>(OUTCOMES),
  );
  const history = fc.sample(row, { seed: 1, numRuns: ROWS, unbiased: true }).map(([owner, type, outcome], i) => ({
    at: START + (i >> 2),
    reference: `r${i % 500}`,
    type,
    ...owner,
    ...outcome,
  }));
  newestFirst = (await seedHistory(instance.runtime.db, history)).reverse();
  await instance.runtime.pool.query("VACUUM ANALYZE");
});
afterAll(() => instance.close());

const sometimes = <Value>(arbitrary: fc.Arbitrary<Value>) =>
  fc.oneof(fc.constant(undefined), fc.constant(undefined), arbitrary);
const time = sometimes(fc.nat(ROWS / 4).map((ms) => new Date(START + ms).toISOString()));
const shared = {
  tenant: sometimes(fc.constantFrom(...TENANTS, "nobody")),
  createdAfter: time,
  createdBefore: time,
  limit: fc.integer({ min: 1, max: 100 }),
};

function naively(wanted: Partial<Seeded>, { createdAfter, createdBefore }: DeliveryQuery): Seeded[] {
  const filters = Object.entries(wanted).filter(([, value]) => value !== undefined);
  const [after, before] = [Date.parse(createdAfter ?? "2000"), Date.parse(createdBefore ?? "3000")];
  return newestFirst.filter(
    (row) => row.at > after && row.at < before && filters.every(([name, value]) => row[name as keyof Seeded] === value),
  );
}

async function expectPages(
  expected: string[],
  limit: number,
  list: (cursor?: string) => Promise<Page<{ id: string }>>,
) {
  let cursor: string | undefined;
  for (let start = 0; start === 0 || (cursor && start < 3 * limit); start += limit) {
    const page = await list(cursor);
    expect(page.data.map((row) => row.id)).toEqual(expected.slice(start, start + limit));
    expect(page.nextCursor !== null).toBe(expected.length > start + limit);
    cursor = page.nextCursor ?? undefined;
  }
}

it("lists the same deliveries as a naive filter", async () => {
  const outcomes = OUTCOMES.map(([, outcome]) => outcome);
  const queries = fc.record({
    ...shared,
    eventType: sometimes(fc.constantFrom(...TYPES)),
    webhookId: sometimes(fc.constantFrom(...endpointIds)),
    status: sometimes(fc.constantFrom(...outcomes.map((outcome) => outcome.status))),
    cause: sometimes(fc.constantFrom(...outcomes.map((outcome) => outcome.cause ?? undefined))),
    responseStatus: sometimes(fc.constantFrom(...outcomes.map((outcome) => outcome.responseStatus ?? undefined))),
  });
  await fc.assert(
    fc.asyncProperty(queries, async (query) => {
      const { tenant, eventType: type, webhookId: endpointId, status, cause, responseStatus } = query;
      const expected = naively({ tenant, type, endpointId, status, cause, responseStatus }, query).map((row) => row.id);
      await expectPages(expected, query.limit, (cursor) => listDeliveries(instance.context(), { ...query, cursor }));
    }),
    { seed: 2, numRuns: 300 },
  );
});

it("lists the same events as a naive filter", async () => {
  const queries = fc.record({
    ...shared,
    type: sometimes(fc.constantFrom(...TYPES)),
    reference: sometimes(fc.constantFrom("r0", "r499", "absent")),
  });
  await fc.assert(
    fc.asyncProperty(queries, async (query) => {
      const { tenant, type, reference } = query;
      const expected = naively({ tenant, type, reference }, query).map((row) => row.eventId);
      await expectPages(expected, query.limit, (cursor) => listEvents(instance.context(), { ...query, cursor }));
    }),
    { seed: 3, numRuns: 100 },
  );
});

it("keeps a tenant and an environment to their own rows past the window too", async () => {
  const expected = naively({ tenant: "tiny" }, {}).map((row) => row.id);
  await expectPages(expected, 20, (cursor) => listDeliveries(instance.context({ tenant: "tiny" }), { cursor }));
  for (const list of [listDeliveries, listEvents]) {
    expect((await list(instance.context({ tenant: "tiny" }), { tenant: "big" })).data).toEqual([]);
    expect((await list(instance.context({ environment: "test" }), {})).data).toEqual([]);
  }
});

it.each<DeliveryQuery>([
  { tenant: "tiny" },
  { responseStatus: 204 },
  { cause: "gone" },
  { status: "failed", eventType: "rare" },
])("finds the rare %j without reading a whole table", async (query) => {
  const read = await rowsRead(instance.runtime, (runtime) => listDeliveries({ ...instance.context(), runtime }, query));
  expect(read).toBeLessThan(2.5 * WINDOW_ROWS);
});
