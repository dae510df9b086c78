import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Visibility } from "@/lib/db/sql/visible";
import { COUNT_LIMIT } from "@/lib/domain/diagnosis/findings/finding";
import type { DeliveryFilter } from "@/lib/history/deliveries/filter";
import { readDeliveryPage } from "@/lib/history/deliveries/page";
import { readDelivery } from "@/lib/history/deliveries/read";
import { readLatestEvents } from "@/lib/history/events/latest";
import { readEventOfDelivery } from "@/lib/history/events/of-delivery";
import { type EventListFilter, readEventPage } from "@/lib/history/events/page";
import { readEvent } from "@/lib/history/events/read";
import { idRange } from "@/lib/history/paging/id-range";
import type { PageBounds } from "@/lib/history/paging/newest";
import { countSucceedingEndpoints, readFirstAttemptTime, readSlowestAttemptMs } from "@/lib/history/totals/moments";
import { idFloor } from "@/lib/platform/ids";
import { readBacklog } from "@/lib/queue/reads/backlog";
import { readFirstQueued } from "@/lib/queue/reads/head";
import type { Context, Runtime } from "@/lib/runtime/context";
import type { Actor } from "@/lib/schemas/actor";
import { inspectDelivery } from "@/lib/services/deliveries/inspect";
import { diagnoseEndpoint } from "@/lib/services/diagnosis/endpoint";
import { listEndpointRows } from "@/lib/services/insights/endpoint-rows";
import { getOverview } from "@/lib/services/insights/overview";
import { listRoutingRows } from "@/lib/services/insights/routing-rows";
import { getSeries } from "@/lib/services/insights/series";
import { search } from "@/lib/services/search/search";
import { portalOf } from "../support/history";
import { type Instance, startInstance } from "../support/instance";
import { DAY_MS } from "../support/seeded-history";
import { type Cost, checkPlans, type PlanCase } from "./harness";
import { ENDPOINTS, ONE_BUSY_TYPE, QUEUED, type SampleIds, seedLargeInstallation } from "./seed";

// Each big table has 40,000 rows or more. Bounds leave room for another version's plans, but not for reading a table.
const LOOKUP: Cost = { rows: 20, pages: 60 };
/** A page or two of rows, and those passed over between them. */
const COMMON: Cost = { rows: 1_500, pages: 1_500 };
/** The window of newest rows in the queue and in the history, then the matching groups. */
const RARE: Cost = { rows: 6_000, pages: 4_000 };
/** The same, and two of the queue's shortcuts, of which the first gives up. */
const RARE_TYPE: Cost = { rows: 15_000, pages: 13_000 };
/** Counting up to the diagnosis's limit. */
const COUNTING: Cost = { rows: COUNT_LIMIT + 1_000, pages: 5_000 };
/** The backlog is counted up to 100,000, so all of this one is, but only once. */
const WHOLE_BACKLOG: Cost = { rows: QUEUED + 3_000, pages: 8_000 };

const EVERYONE: Visibility = { environment: "live", tenant: null, seesSystemTenant: true };
const PAGE_ROWS = 51;

let instance: Instance;
let ids: SampleIds;

beforeAll(async () => {
  instance = await startInstance();
  ids = await seedLargeInstallation(instance);
});
afterAll(() => instance.close());

const check = (planCase: PlanCase) => checkPlans(instance.runtime.settings, planCase);

/** A test that `run` costs no more than `within`. It should also expect a result that shows it did the work meant. */
function bounded(name: string, within: Cost, run: PlanCase["run"], given?: string): void {
  it(name, () => check({ within, run, given }));
}

const as = (runtime: Runtime, actor?: Partial<Actor>): Context => ({ ...instance.context(actor), runtime });
const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS);

function pagesOf(prefix: "del" | "evt"): Record<"first" | "later", PageBounds> {
  const page = (cursor?: string) => ({ range: idRange(prefix, { cursor }), count: PAGE_ROWS });
  return { first: page(), later: page(idFloor(prefix, daysAgo(0.5))) };
}

/** How many rows a filter must find, so that a change to the seed cannot turn a case into another. */
type Matches = "many" | "few" | "none";
const matchesIn = ({ length }: unknown[]): Matches => (length === PAGE_ROWS ? "many" : length > 0 ? "few" : "none");

describe("the list of deliveries", () => {
  const filters: [DeliveryFilter, Matches, Cost][] = [
    [{}, "many", COMMON],
    [{ status: "succeeded" }, "many", COMMON],
    [{ status: "failed" }, "many", COMMON],
    [{ status: "canceled" }, "few", RARE],
    [{ status: "pending" }, "many", COMMON],
    // No index holds claims, so this reads what is due in each lane that a worker holds. It leaves the others alone.
    [{ status: "delivering" }, "few", { rows: 27_000, pages: 6_000 }],
    [{ tenant: "tenant-0" }, "many", COMMON],
    [{ tenant: "tenant-499" }, "few", RARE],
    [{ tenant: "nobody" }, "none", RARE],
    [{ endpointId: ENDPOINTS.busy }, "many", COMMON],
    [{ endpointId: ENDPOINTS.flaky }, "many", RARE],
    [{ endpointId: ENDPOINTS.quiet }, "few", RARE],
    [{ eventType: "type.0" }, "many", COMMON],
    [{ eventType: "type.19" }, "many", RARE_TYPE],
    [{ eventType: "rare.type" }, "few", RARE_TYPE],
    [{ cause: "gateway_error" }, "many", COMMON],
    [{ cause: "gone" }, "many", RARE],
    [{ cause: "unexpected_status" }, "few", RARE],
    [{ responseStatus: 200 }, "many", COMMON],
    [{ responseStatus: 418 }, "few", RARE],
    [{ responseStatus: 204 }, "none", RARE],
    [{ endpointId: ENDPOINTS.busy, cause: "gone" }, "none", RARE],
    [{ tenant: "tenant-0", eventType: "rare.type" }, "none", RARE_TYPE],
    [{ status: "pending", eventType: "type.19" }, "none", RARE_TYPE],
  ];
  for (const [filter, matches, within] of filters) {
    for (const [which, page] of Object.entries(pagesOf("del"))) {
      bounded(`${JSON.stringify(filter)}, ${which} page`, within, async ({ db }) => {
        expect(matchesIn(await readDeliveryPage(db, EVERYONE, filter, page))).toBe(matches);
      });
    }
  }
  const { first } = pagesOf("del");
  bounded("of one event", LOOKUP, async ({ db }) => {
    expect(await readDeliveryPage(db, EVERYONE, { eventId: ids.event }, first)).toHaveLength(2);
  });
  bounded("of a day long ago", COMMON, async ({ db }) => {
    const range = idRange("del", { createdAfter: daysAgo(16), createdBefore: daysAgo(15) });
    expect(await readDeliveryPage(db, EVERYONE, {}, { range, count: PAGE_ROWS })).toHaveLength(PAGE_ROWS);
  });
  bounded("as a quiet tenant sees it", RARE, async ({ db }) => {
    expect(matchesIn(await readDeliveryPage(db, { ...EVERYONE, tenant: "tenant-499" }, {}, first))).toBe("few");
  });
  bounded("of an empty environment", RARE, async ({ db }) => {
    expect(await readDeliveryPage(db, { ...EVERYONE, environment: "test" }, {}, first)).toEqual([]);
  });
});

describe("the list of events", () => {
  const filters: [EventListFilter, Matches, Cost][] = [
    [{}, "many", COMMON],
    [{ tenant: "tenant-0" }, "many", COMMON],
    [{ tenant: "tenant-499" }, "few", RARE],
    [{ type: "type.0" }, "many", COMMON],
    [{ type: "type.19" }, "many", RARE],
    [{ type: "rare.type" }, "few", RARE],
    [{ tenant: "tenant-0", type: "type.19" }, "many", RARE],
    [{ reference: "order-1234" }, "few", LOOKUP],
    [{ reference: "absent" }, "none", LOOKUP],
  ];
  for (const [filter, matches, within] of filters) {
    for (const [which, page] of Object.entries(pagesOf("evt"))) {
      bounded(`${JSON.stringify(filter)}, ${which} page`, within, async ({ db }) => {
        expect(matchesIn(await readEventPage(db, EVERYONE, filter, page))).toBe(matches);
      });
    }
  }
  const latestOf =
    (tenant: string): PlanCase["run"] =>
    async ({ db }) => {
      expect(await readLatestEvents(db, { environment: "live", tenant }, ["*"], 10)).toHaveLength(10);
    };
  bounded("to try a filter on, for a busy tenant", COMMON, latestOf("tenant-0"));
  bounded("to try a filter on, for a quiet tenant", COMMON, latestOf("tenant-499"));
  bounded("to try a filter on, where one type has all the traffic", COMMON, latestOf("tenant-0"), ONE_BUSY_TYPE);

  const idleType: PlanCase["run"] = async ({ db }) => {
    expect(await readEventPage(db, EVERYONE, { type: "type.1" }, pagesOf("evt").first)).toEqual([]);
  };
  bounded("of an idle type, where another has all the traffic", RARE, idleType, ONE_BUSY_TYPE);
});

describe("one record", () => {
  for (const kind of ["queued", "finished"] as const) {
    bounded(`a ${kind} delivery`, LOOKUP, async ({ db }) => {
      expect(await readDelivery(db, EVERYONE, ids[kind])).toMatchObject({ id: ids[kind] });
    });
    bounded(`the event of a ${kind} delivery`, LOOKUP, async ({ db }) => {
      expect(await readEventOfDelivery(db, ids[kind], 1_000)).not.toBeNull();
    });
  }
  bounded("the details of a finished delivery", LOOKUP, async (runtime) => {
    expect(await inspectDelivery(as(runtime), ids.finished)).toMatchObject({ reference: "order-1234" });
  });
  bounded("the details of a delivery at the end of a backlog", RARE, async (runtime) => {
    expect((await inspectDelivery(as(runtime), ids.queued)).waitingOn).not.toBeNull();
  });
  bounded("an event", LOOKUP, async ({ db }) => {
    expect(await readEvent(db, EVERYONE, ids.event)).toMatchObject({ reference: "order-1234" });
  });
  bounded("an event's routing", LOOKUP, async (runtime) => {
    expect((await listRoutingRows(as(runtime), { id: ids.event })).data).toHaveLength(2);
  });
});

describe("search", () => {
  const kindsFound = async (runtime: Runtime, text: string) =>
    (await search(as(runtime), { text })).map((hit) => hit.kind);
  for (const [sample, kind] of [
    ["event", "event"],
    ["queued", "delivery"],
    ["finished", "delivery"],
  ] as const) {
    bounded(`by id: ${sample}`, LOOKUP, async (runtime) => {
      expect(await kindsFound(runtime, ids[sample])).toEqual([kind]);
    });
  }
  for (const [text, kinds] of [
    ["order-1234", ["event"]],
    ["tenant-499", ["tenant", "endpoint", "endpoint"]],
    ["absent", []],
  ] as const) {
    bounded(`for ${text}`, LOOKUP, async (runtime) => {
      expect(await kindsFound(runtime, text)).toEqual(kinds);
    });
  }
});

describe("the backlog", () => {
  bounded("of everyone", WHOLE_BACKLOG, async ({ db }) => {
    expect(await readBacklog(db, EVERYONE)).toMatchObject({ count: QUEUED });
  });
  for (const [tenant, count] of [
    ["tenant-499", 4],
    ["tenant-2", 0],
  ] as const) {
    bounded(`of ${tenant}, beside the long ones of others`, LOOKUP, async ({ db }) => {
      expect(await readBacklog(db, { ...EVERYONE, tenant })).toMatchObject({ count });
    });
  }
  for (const [name, waits] of [
    ["busy", true],
    ["quiet", true],
    ["flaky", false],
  ] as const) {
    bounded(`its head, for the ${name} endpoint`, LOOKUP, async ({ db }) => {
      expect((await readFirstQueued(db, ENDPOINTS[name])) !== null).toBe(waits);
    });
  }
});

describe("the overview and the charts", () => {
  for (const range of ["1h", "7d"] as const) {
    bounded(`the overview of ${range}`, WHOLE_BACKLOG, async (runtime) => {
      expect((await getOverview(as(runtime), { range })).series.total.succeeded).toBeGreaterThan(0);
    });
  }
  bounded("a tenant's overview", COMMON, async (runtime) => {
    expect((await getOverview(as(runtime, portalOf("tenant-2")), {})).series.total.succeeded).toBeGreaterThan(0);
  });
  for (const only of [
    {},
    { webhookId: ENDPOINTS.flaky },
    { tenant: "tenant-0" },
    { eventType: "type.19" },
    { cause: "server_error" },
  ] as const) {
    bounded(`a week's chart of ${JSON.stringify(only)}`, COMMON, async (runtime) => {
      expect((await getSeries(as(runtime), { range: "7d", ...only })).total.averageMs).not.toBeNull();
    });
  }
  for (const [name, of] of Object.entries({ "an environment": "live", "a quiet endpoint": ENDPOINTS.quiet })) {
    bounded(`where the charts of ${name} begin`, COMMON, async ({ db }) => {
      expect(await readFirstAttemptTime(db, of)).not.toBeNull();
    });
  }
  bounded("the slowest recent attempt", COMMON, async ({ db }) => {
    expect(await readSlowestAttemptMs(db, "live", daysAgo(0.01))).toBeGreaterThan(0);
  });
  bounded("the charts in the list of endpoints", COMMON, async (runtime) => {
    expect((await listEndpointRows(as(runtime), {})).data).not.toEqual([]);
  });
});

describe("diagnosis", () => {
  const findings: [keyof typeof ENDPOINTS, string, Cost][] = [
    ["flaky", "server_error", COMMON],
    ["ordered", "blocked_by_order", COUNTING],
    ["paused", "endpoint_disabled", COUNTING],
    ["silent", "not_subscribed", COMMON],
  ];
  for (const [name, cause, within] of findings) {
    bounded(`of the ${name} endpoint`, within, async (runtime) => {
      const diagnosis = await diagnoseEndpoint(as(runtime), ENDPOINTS[name]);
      expect(diagnosis.findings.map((finding) => finding.cause)).toContain(cause);
    });
  }

  bounded("of whether others still succeeded during an outage", COMMON, async ({ db }) => {
    expect(await countSucceedingEndpoints(db, daysAgo(1), daysAgo(0.99))).toBeGreaterThan(0);
  });

  const missedMany: PlanCase["run"] = async (runtime) => {
    const { findings } = await diagnoseEndpoint(as(runtime), ENDPOINTS.paused);
    expect(findings[0]).toMatchObject({ cause: "endpoint_disabled", count: COUNT_LIMIT });
  };
  bounded("of the paused endpoint, where one type has all the traffic", COUNTING, missedMany, ONE_BUSY_TYPE);
});
