import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { addEndpoint, portalOf, publishMany, SUPPORT } from "@/e2e/support/history";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { type Receiver, startReceiver } from "@/e2e/support/receiver";
import { instanceForTest } from "@/e2e/support/sending";
import { CAUSES } from "@/lib/domain/causes/catalogue";
import { getOverview } from "./overview";
import { getSeries } from "./series";

let receiver: Receiver;
beforeAll(async () => {
  receiver = await startReceiver(({ path }) => Number(path.slice(1)));
});
afterAll(() => receiver.close());

describe("with three customers and an alert destination", () => {
  let hookwell: Instance;
  const ids: Record<string, string> = {};

  beforeAll(async () => {
    hookwell = await startInstance();
    const traffic = [
      ["acme", 200, 5],
      ["globex", 503, 3],
      ["initech", 404, 2],
      ["_system", 401, 4],
    ] as const;
    for (const [tenant, status, count] of traffic) {
      ids[tenant] = (await addEndpoint(hookwell, { tenant, url: `${receiver.url}/${status}` })).id;
      await publishMany(hookwell, { tenant, type: `${tenant}.event` }, count);
      await hookwell.dispatch();
    }
  });
  afterAll(() => hookwell.close());

  test("support sees attempts, causes and who is failing, and nothing of the system tenant", async () => {
    const overview = await getOverview(hookwell.context(SUPPORT), {});
    expect(overview.series).toMatchObject({ range: "15m", total: { succeeded: 5, failed: 5, successRate: 0.5 } });
    expect(overview.failures).toMatchObject([
      { cause: "gateway_error", count: 3, share: 0.6, fix: CAUSES.gateway_error.fix },
      { cause: "wrong_path", count: 2, share: 0.4 },
    ]);
    expect(overview.attention.map((row) => [row.tenant, row.activity.total.failed])).toEqual([
      ["globex", 3],
      ["initech", 2],
    ]);
    expect(overview.endpointCounts).toEqual({ healthy: 1, degraded: 0, failing: 2, disabled: 0, idle: 0 });
    expect(overview.verdict.title).toBe("Not us: failures are confined to 2 customers");
    expect(overview.verdict.evidence[0]).toBe("Failing for 2 of 3 active customers: globex, initech.");
    expect(overview.verdict.evidence).toContain("Deliveries reach 1 other endpoint.");
    expect(JSON.stringify(overview)).not.toMatch(/_system|auth_rejected/);
  });

  test("an admin sees the system tenant too", async () => {
    const overview = await getOverview(hookwell.context(), { range: "7d" });
    expect(overview.series.total).toMatchObject({ succeeded: 5, failed: 9 });
    expect(overview.failures[0]).toMatchObject({ cause: "auth_rejected", count: 4 });
  });

  test("a tenant sees only its own, and no workers", async () => {
    const overview = await getOverview(hookwell.context(portalOf("globex")), {});
    expect(overview.series.total).toMatchObject({ succeeded: 0, failed: 3 });
    expect(overview.workers).toBeNull();
    expect(overview.verdict.title).toBe("Deliveries are failing at 1 endpoint");
    expect(JSON.stringify(overview)).not.toMatch(/acme|initech|_system|wrong_path/);
  });

  test("the other environment is empty", async () => {
    const overview = await getOverview(hookwell.context({ environment: "test" }), {});
    expect(overview).toMatchObject({ failures: [], attention: [], verdict: { kind: "quiet" } });
    expect(overview.series.total.successRate).toBeNull();
  });

  test("a series narrows by its filters, and never reaches past what the caller may see", async () => {
    const attempts = async (actor: object, query: object) => {
      const { total } = await getSeries(hookwell.context(actor), query);
      return total.succeeded + total.failed;
    };
    expect(await attempts(SUPPORT, { webhookId: ids.globex })).toBe(3);
    expect(await attempts(SUPPORT, { tenant: "acme" })).toBe(5);
    expect(await attempts(SUPPORT, { cause: "wrong_path" })).toBe(2);
    expect(await attempts(SUPPORT, { eventType: "globex.event" })).toBe(3);
    expect(await attempts(SUPPORT, { from: "0001-01-01", to: "9999-01-01" })).toBe(10);
    expect(await attempts(SUPPORT, { from: "2020-01-01", to: "2020-02-01" })).toBe(0);
    for (const query of [{ webhookId: ids._system }, { tenant: "_system" }, { eventType: "_system.event" }]) {
      expect(await attempts(SUPPORT, query)).toBe(0);
    }
    for (const query of [{ webhookId: ids.acme }, { webhookId: "live" }, { tenant: "acme" }]) {
      expect(await attempts(portalOf("globex"), query)).toBe(0);
    }
    expect(await attempts({ environment: "test" }, { webhookId: ids.acme })).toBe(0);
  });

  test("an attempt lands in the bucket of its own time", async () => {
    const { attempts } = (await hookwell.api("GET", "/v1/webhook-deliveries?tenant=initech")).body.data[0];
    const at = Date.parse(attempts[0].at);
    for (const range of ["15m", "24h"] as const) {
      const { buckets, stepSeconds } = await getSeries(hookwell.context(), { tenant: "initech", range });
      expect(buckets.find((bucket) => bucket.at <= at && at < bucket.at + stepSeconds * 1_000)?.failed).toBeGreaterThan(
        0,
      );
    }
  });
});

test("when every host fails alike, it is likely us, also where tenants are not used", async () => {
  const hookwell = await instanceForTest();
  for (const host of ["a.test", "b.test", "user:secret@c.test"])
    await addEndpoint(hookwell, { url: `https://${host}/in` });
  await publishMany(hookwell, {});
  await hookwell.dispatch();

  const { verdict } = await getOverview(hookwell.context(), {});
  expect(verdict.kind).toBe("widespread");
  expect(verdict.evidence[0]).toMatch(/^Failing for 3 of 3 active customers: [abc]\.test, [abc]\.test, [abc]\.test\.$/);
  expect(verdict.evidence[1]).toContain(CAUSES.dns.title);
});

test("an endpoint that was disabled for failing still counts as failing, and a paused one does not", async () => {
  const hookwell = await instanceForTest();
  await addEndpoint(hookwell, { tenant: "gone", url: `${receiver.url}/410`, autoDisableAfter: 1 });
  const paused = await addEndpoint(hookwell, { tenant: "paused", url: `${receiver.url}/500` });
  await addEndpoint(hookwell, { tenant: "fine", url: `${receiver.url}/200` });
  for (const tenant of ["gone", "paused", "fine"]) await publishMany(hookwell, { tenant });
  await hookwell.dispatch();
  await hookwell.api("PATCH", `/v1/webhooks/${paused.id}`, { status: "disabled" });

  const { verdict, attention } = await getOverview(hookwell.context(), {});
  expect(attention).toMatchObject([{ tenant: "gone", disabledReason: "auto" }]);
  expect(verdict.evidence[0]).toBe("Failing for 1 of 2 active customers: gone.");
  expect((await getOverview(hookwell.context(portalOf("gone")), {})).verdict.kind).toBe("isolated");
});

describe("the backlog", () => {
  async function overdueByTenMinutes(fields: object = {}) {
    const hookwell = await instanceForTest();
    const { id } = await addEndpoint(hookwell, { tenant: "acme", url: `${receiver.url}/200`, ...fields });
    await publishMany(hookwell, { tenant: "acme" }, 3);
    const { db } = hookwell.runtime;
    await db.queuedDelivery.updateMany({ data: { dueAt: new Date(Date.now() - 600_000) } });
    return { hookwell, db, id, overview: (actor = {}) => getOverview(hookwell.context(actor), {}) };
  }

  test("that no worker takes is our fault, and is counted only for those who may see it", async () => {
    const { overview } = await overdueByTenMinutes();
    const { backlog, verdict, workers } = await overview();
    expect(backlog).toMatchObject({ count: 3, capped: false });
    expect(backlog.overdueSeconds).toBeGreaterThanOrEqual(600);
    expect([verdict.kind, workers]).toEqual(["behind", { list: [], keepingUp: false }]);
    expect((await overview(portalOf("acme"))).backlog.count).toBe(3);
    expect((await overview(portalOf("globex"))).backlog).toMatchObject({ count: 0, overdueSeconds: null });
    expect((await overview({ environment: "test" })).backlog.count).toBe(0);
  });

  test("is attended while a living worker holds the lane, and not once it has died", async () => {
    const { db, id, overview } = await overdueByTenMinutes();
    await db.worker.create({
      data: { id: "wrk_1", name: "one", kind: "worker", seenAt: new Date(Date.now() + 600_000) },
    });
    await db.lane.update({ where: { endpointId: id }, data: { workerId: "wrk_1" } });
    expect((await overview()).workers).toMatchObject({ keepingUp: true, list: [{ alive: true, lanes: 1 }] });
    await db.worker.updateMany({ data: { seenAt: new Date(Date.now() - 60_000) } });
    expect((await overview()).workers).toMatchObject({ keepingUp: false, list: [{ alive: false }] });
  });

  test("is not late while it is paused, or held after a 429", async () => {
    const { hookwell, db, id, overview } = await overdueByTenMinutes();
    await hookwell.api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" });
    expect((await overview()).backlog).toMatchObject({ count: 3, overdueSeconds: null });
    await hookwell.api("PATCH", `/v1/webhooks/${id}`, { status: "enabled" });
    await db.lane.updateMany({ data: { holdUntil: new Date(Date.now() + 600_000) } });
    expect((await overview()).backlog).toMatchObject({ count: 3, overdueSeconds: null });
  });

  test("is not late behind an ordered delivery that waits for its retry", async () => {
    const { db, overview } = await overdueByTenMinutes({ ordered: true });
    expect((await overview()).backlog.overdueSeconds).toBeGreaterThanOrEqual(600);
    const { id } = await db.queuedDelivery.findFirstOrThrow({ orderBy: { seq: "asc" } });
    await db.queuedDelivery.update({ where: { id }, data: { dueAt: new Date(Date.now() + 600_000) } });
    expect((await overview()).backlog).toMatchObject({ count: 3, overdueSeconds: null });
  });
});
