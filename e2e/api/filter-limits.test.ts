import { describe, expect, it } from "vitest";
import { Router } from "@/lib/queue/intake/router";
import { createEndpoint } from "@/lib/services/endpoints/create";
import { addEndpoint, bodyOf } from "../support/calls";
import { portalOf } from "../support/history";
import { expectRefusal, newKey } from "../support/scene";
import { startStage } from "../support/stage";

const LARGEST = 16_384;
const filterOf = (length: number) => ({ a: "x".repeat(length - '{"a":""}'.length) });

describe("the filters that a tenant saves", () => {
  /** A tenant with room for one more of the largest filters, and an endpoint of it that has none. */
  async function nearlyFull() {
    const stage = await startStage();
    // Only ever saved: an address needs no lookup, and nothing is published.
    const fields = { url: "https://93.184.216.34/hooks", tenant: "acme", status: "disabled" as const };
    const add = (filter: object | null) => addEndpoint(stage.api, { ...fields, filter });
    for (let count = 0; count < 63; count++) await add(filterOf(LARGEST));
    const { api } = await newKey(stage, { tenant: "acme", scopes: ["endpoints:write"] });
    return { stage, api, fields, add, spare: `/v1/webhooks/${(await add(null)).id}` };
  }

  it("come to at most 1 MiB, by key or portal, when adding or changing", async () => {
    const { stage, api, fields, spare } = await nearlyFull();
    const both = await Promise.all(
      [1, 2].map(() => api("POST", "/v1/webhooks", { ...fields, filter: filterOf(LARGEST) })),
    );
    expect(both.map(({ status }) => status).sort()).toEqual([201, 400]);
    expectRefusal(await api("PATCH", spare, { filter: { a: 1 } }), 400, "invalid_request", "1,048,583", "1,048,576");
    await expect(createEndpoint(stage.context(portalOf("acme")), { ...fields, filter: { a: 1 } })).rejects.toThrow(
      "Shorten or remove",
    );
    await bodyOf(201, api("POST", "/v1/webhooks", fields));

    await bodyOf(204, api("DELETE", `/v1/webhooks/${both.find(({ status }) => status === 201)?.body.id}`));
    await bodyOf(200, api("PATCH", spare, { filter: filterOf(LARGEST - 1) }));
    await bodyOf(200, api("PATCH", spare, { filter: filterOf(LARGEST) }));
  });

  it("may be taken further by staff, and the tenant can still shorten one", async () => {
    const { api, add } = await nearlyFull();
    await add(filterOf(LARGEST));
    const path = `/v1/webhooks/${(await add(filterOf(100))).id}`;
    await bodyOf(200, api("PATCH", path, { filter: filterOf(50), description: "Shorter" }));
    expectRefusal(await api("PATCH", path, { filter: filterOf(51) }), 400, "invalid_request");
  });
});

describe("the routes that a process remembers", () => {
  async function load(router: Router, name: string, endpoints: number, length: number) {
    const tenant = router.tenant("live", name);
    const route = { enabled: true, eventTypes: ["*"], filter: JSON.stringify(filterOf(length)) };
    for (let n = 0; n < endpoints; n++) tenant.apply({ ...route, id: `wh_${n}`, payloadFormat: "raw" });
    await router.refresh([tenant]);
    return tenant;
  }

  it("are weighed by their filters", async () => {
    const router = new Router((await startStage()).runtime.pool);
    const first = await load(router, "first", 64, LARGEST);
    for (let n = 0; n < 10; n++) await load(router, `tenant-${n}`, 64, LARGEST);
    expect(router.tenant("live", "first") === first).toBe(false);
  });

  it("keep a tenant with 100,000 filters beside the others", async () => {
    const router = new Router((await startStage()).runtime.pool);
    const tenants = [await load(router, "huge", 100_000, 120), await load(router, "small", 1, 20)];
    expect(tenants.map((tenant) => router.tenant("live", tenant.name) === tenant)).toEqual([true, true]);
  });
});
