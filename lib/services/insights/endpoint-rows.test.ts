import { expect, test } from "vitest";
import { addEndpoint, portalOf, SUPPORT } from "@/e2e/support/history";
import { instanceForTest } from "@/e2e/support/sending";
import { DEGRADED_FOR_MS, DIAGNOSIS_WINDOW_MS, healthOf } from "@/lib/domain/diagnosis/health";
import { healthSchema } from "@/lib/schemas/diagnosis";
import { STATE_ASKED_BY } from "@/lib/schemas/endpoint-state";
import { listEndpointRows } from "./endpoint-rows";

const MARGIN_MS = 300_000;

test("health in the list, its filter and its counts agree with the rule, on both sides of every limit", async () => {
  const hookwell = await instanceForTest();
  const around = (limit: number) => [null, ...[MARGIN_MS, -MARGIN_MS].map((ms) => new Date(Date.now() - limit + ms))];
  const expected = new Map<string, string>();
  for (const status of ["enabled", "disabled"] as const) {
    for (const failingSince of [null, new Date()]) {
      for (const lastFailureAt of around(DEGRADED_FOR_MS)) {
        for (const lastSuccessAt of around(DIAGNOSIS_WINDOW_MS)) {
          const { id } = await addEndpoint(hookwell, { url: "https://shop.test/in", status });
          const data = { failingSince, lastFailureAt, lastSuccessAt };
          await hookwell.runtime.db.endpointHealth.update({ where: { endpointId: id }, data });
          expected.set(id, healthOf({ state: STATE_ASKED_BY[status], ...data }));
        }
      }
    }
  }
  for (const health of healthSchema.options) {
    const ids = [...expected.keys()].filter((id) => expected.get(id) === health);
    const { data, counts } = await listEndpointRows(hookwell.context(), { health });
    expect(ids).not.toEqual([]);
    expect(data.map((row) => row.id)).toEqual(ids.toReversed());
    expect(counts[health]).toBe(ids.length);
  }
});

test("it searches and pages among the endpoints that the caller may see", async () => {
  const hookwell = await instanceForTest();
  const add = async (tenant: string, url: string, description = "") =>
    (await addEndpoint(hookwell, { tenant, url, description })).id;
  const orders = await add("acme", "https://u:hunter2@acme.test/orders?key=abc", "100% of Orders");
  const billing = await add("acme", "https://acme.test/billing");
  const globex = await add("globex", "https://globex.test/orders");
  await add("_system", "https://chat.test/orders");
  await hookwell.api("DELETE", `/v1/webhooks/${await add("acme", "https://acme.test/orders/old")}`);
  const found = async (query: object, actor = SUPPORT) =>
    (await listEndpointRows(hookwell.context(actor), query)).data.map((row) => row.id);

  expect(await found({ search: "ORDERS" })).toEqual([globex, orders]);
  expect(await found({ search: "https://u:hunter2@acme.test/orders?key=abc" })).toEqual([orders]);
  expect(await found({ search: "%" })).toEqual([orders]);
  expect(await found({ search: "hunter2" })).toEqual([]);
  expect(await found({ tenant: "acme" })).toEqual([billing, orders]);
  expect(await found({}, portalOf("globex"))).toEqual([globex]);
  expect(await found({ tenant: "acme" }, portalOf("globex"))).toEqual([]);
  expect(await found({}, { environment: "test" })).toEqual([]);

  const first = await listEndpointRows(hookwell.context(SUPPORT), { limit: 2 });
  expect(first).toMatchObject({ data: [{ id: globex }, { id: billing }], counts: { idle: 3 } });
  expect(await found({ cursor: first.nextCursor })).toEqual([orders]);
  await expect(found({ search: "a\0" })).rejects.toMatchObject({ code: "invalid_request" });
});
