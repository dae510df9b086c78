import { afterAll, beforeAll, expect, test } from "vitest";
import { PORTAL_PERMISSIONS } from "@/lib/schemas/actor";
import { previewFilter } from "@/lib/services/endpoints/preview-filter";
import { type Instance, startInstance } from "../support/instance";

let instance: Instance;
beforeAll(async () => {
  instance = await startInstance();
  const events = Array.from({ length: 30 }, (_, total) => [
    { tenant: "acme", type: total % 2 ? "order.paid" : "order.item.added", data: { total } },
    { tenant: "acme", type: "refund.made", data: { total } },
    { tenant: "globex", type: "order.paid", data: { total: 1000 } },
  ]).flat();
  await instance.api("POST", "/v1/events/batch", { events });
});
afterAll(() => instance.close());

test("the filter is tried on the tenant's twenty latest events of the chosen types", async () => {
  const query = { tenant: "acme", eventTypes: ["order.*"], filter: { total: { $gte: 27 } } };
  const events = await previewFilter(instance.context(), query);
  expect(events.map(({ excerpt }) => JSON.parse(excerpt).total)).toEqual(Array.from({ length: 20 }, (_, n) => 29 - n));
  expect(events.filter(({ matches }) => matches)).toEqual(events.slice(0, 3));
});

test("an event whose payload was erased is left out", async () => {
  const { id } = (await instance.api("POST", "/v1/events", { tenant: "erased", type: "a", data: 1 })).body;
  expect(await previewFilter(instance.context(), { tenant: "erased" })).toHaveLength(1);
  await instance.api("DELETE", `/v1/events/${id}/payload`);
  expect(await previewFilter(instance.context(), { tenant: "erased" })).toEqual([]);
});

test("it reaches no other tenant or environment", async () => {
  const portal = instance.context({ kind: "portal", tenant: "globex", permissions: PORTAL_PERMISSIONS });
  expect(new Set((await previewFilter(portal, {})).map(({ excerpt }) => excerpt))).toEqual(new Set(['{"total":1000}']));
  await expect(previewFilter(portal, { tenant: "acme" })).rejects.toMatchObject({ code: "insufficient_scope" });
  expect(await previewFilter(instance.context({ environment: "test" }), { tenant: "acme" })).toEqual([]);
});
