import { expect, it } from "vitest";
import { applyRetention } from "@/lib/services/retention/apply";
import { seedHistory } from "../support/seeded-history";
import { refusal, type Stage, startStage } from "../support/stage";

/** The samples, named `metric` or `metric cause`. */
async function scrape(stage: Stage, key?: string): Promise<Record<string, number>> {
  const { text, headers } = await stage.api("GET", "/api/metrics", undefined, { key });
  expect(headers.get("content-type")).toContain("text/plain; version=0.0.4");
  const samples = [...text.matchAll(/^hookwell_(\w+)\{(?:cause="(\w+)",)?environment="\w+"\} (\S+)$/gm)];
  return Object.fromEntries(
    samples.map(([, name, cause, value]) => [cause ? `${name} ${cause}` : name, Number(value)]),
  );
}

it("reports attempts, their duration and the backlog, the same from every process", async () => {
  const stage = await startStage();
  const slow = await stage.customer(() => new Promise((resolve) => setTimeout(resolve, 60, 200)));
  await stage.customer(404, { retryPolicy: "extended" });
  await stage.customer(410, { autoDisableAfter: 1 });
  await stage.publish();
  await stage.dispatch();
  await seedHistory(stage.runtime.db, [{ at: Date.now() - 600_000, endpointId: slow.id, status: "pending" }]);

  const metrics = await scrape(await startStage({ settings: { databaseUrl: stage.runtime.settings.databaseUrl } }));
  expect(metrics).toMatchObject({
    "attempts_total none": 1,
    "attempts_total wrong_path": 1,
    "attempts_total timeout": 0,
    backlog_deliveries: 2,
    failing_endpoints: 1,
    auto_disabled_endpoints: 1,
    workers: 0,
  });
  expect(metrics["attempt_duration_seconds_total none"]).toBeGreaterThan(0.05);
  expect(metrics.slowest_recent_attempt_seconds).toBeGreaterThan(0.05);
  expect(metrics.oldest_overdue_delivery_age_seconds).toBeGreaterThanOrEqual(599);

  const ofTest = await scrape(stage, await stage.key({ scopes: ["metrics:read"], environment: "test" }));
  expect(new Set(Object.values(ofTest))).toEqual(new Set([0]));
});

it("keeps counting up when retention drops the totals", async () => {
  const stage = await startStage();
  const { db } = stage.runtime;
  await stage.customer(200);
  await stage.customer(500);
  for (const round of [1, 2]) {
    await stage.publish();
    await stage.dispatch();
    await db.$executeRaw`UPDATE attempt_total SET starts_at = starts_at - interval '40 days'`;
    const before = await scrape(stage);
    await applyRetention(stage.runtime);

    expect(await db.attemptTotal.count()).toBe(0);
    expect(await scrape(stage)).toEqual(before);
    expect(before).toMatchObject({ "attempts_total none": round, "attempts_total server_error": round });
  }
});

it("refuses a key that is tied to a tenant", async () => {
  const stage = await startStage();
  const key = await stage.key({ scopes: ["metrics:read"], tenant: "acme" });
  expect(refusal(await stage.api("GET", "/api/metrics", undefined, { key }))).toBe("403 insufficient_scope");
});
