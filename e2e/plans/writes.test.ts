import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { readRoutedBy } from "@/lib/history/recovery/events";
import { idFloor } from "@/lib/platform/ids";
import { type ClaimRequest, claim } from "@/lib/queue/attempts/claim";
import { settle } from "@/lib/queue/attempts/settle";
import { sweepCutOff } from "@/lib/queue/changes/cutoff";
import { findToDisable } from "@/lib/queue/failing-endpoints";
import { registerTypes } from "@/lib/queue/intake/register-types";
import { releaseLanes } from "@/lib/queue/lanes/release";
import { wakeOverdueLanes } from "@/lib/queue/lanes/wake-overdue";
import { readLane } from "@/lib/queue/reads/lane";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Runtime } from "@/lib/runtime/context";
import type { RecoveryKind } from "@/lib/schemas/recovery";
import { advanceOperations } from "@/lib/services/operations/advance";
import { startRecovery } from "@/lib/services/recoveries/start";
import { applyRetention } from "@/lib/services/retention/apply";
import { type Instance, startInstance } from "../support/instance";
import { checkPlans, type PlanCase } from "./harness";
import { ENDPOINTS, ONE_BUSY_TYPE, seedLargeInstallation } from "./seed";

let instance: Instance;

beforeAll(async () => {
  instance = await startInstance();
  await seedLargeInstallation(instance);
});
afterAll(() => instance.close());

/** A test that `run` reads no more than `rows`. Undone writes leave dead rows behind, so pages get a wide margin. */
function bounded(name: string, rows: number, run: PlanCase["run"], given?: string): void {
  it(name, () => checkPlans(instance.runtime.settings, { within: { rows, pages: 4 * rows }, run, given }));
}

async function claimFor({ db, pool }: Runtime, endpointId: string, fields: Partial<ClaimRequest> = {}) {
  const lease = Number((await readLane(db, endpointId))?.lease);
  const request = { endpointId, lease, ordered: false, cutoffSeq: 0, count: 50, largestBytes: 1e6, ...fields };
  const [result] = await claim(pool, [request], 1e6);
  return { lease, jobs: result?.jobs ?? [] };
}

describe("sending, beside a long backlog", () => {
  bounded("a claim", 300, async (runtime) => {
    expect((await claimFor(runtime, ENDPOINTS.busy)).jobs).toHaveLength(50);
  });

  bounded("a claim for an ordered endpoint whose head must wait", 20, async (runtime) => {
    expect((await claimFor(runtime, ENDPOINTS.ordered, { ordered: true, count: 1 })).jobs).toEqual([]);
  });

  bounded("a claim, and recording its results", 500, async (runtime) => {
    const { lease, jobs } = await claimFor(runtime, ENDPOINTS.busy);
    const timings = { dnsMs: null, connectMs: null, tlsMs: null, waitMs: 1, readMs: 0 };
    const outcome = {
      at: Date.now(),
      durationMs: 1,
      statusCode: 200,
      cause: null,
      error: null,
      preview: null,
      timings,
    };
    const attempt = { ...outcome, facts: {}, revision: 1, worker: "test" };
    const shared = { endpointId: ENDPOINTS.busy, lease, attempt, extra: false, ownFailure: false, retryAt: null };
    const results = jobs.map(({ id, attemptCount }) => ({ ...shared, deliveryId: id, attemptCount }));
    const health = [
      { ...shared, success: attempt, firstFailure: null, lastFailure: null, receiverFailed: false, holdUntil: null },
    ];
    const sums = {
      count: 50,
      durationSumMs: 50,
      durationMaxMs: 1,
      slowCount: 0,
      firstAt: attempt.at,
      lastAt: attempt.at,
    };
    const totals = [
      { ...shared, ...sums, environment: "live", eventType: "type.0", cause: null, sampleDeliveryId: "del_1" },
    ];
    await settle(runtime.pool, { results, health, totals });
    expect(await runtime.db.finishedDelivery.count({ where: { id: { in: jobs.map(({ id }) => id) } } })).toBe(50);
  });

  bounded("releasing a lane", 20, async ({ db, pool }) => {
    const lease = Number((await readLane(db, ENDPOINTS.busy))?.lease);
    await releaseLanes(pool, [{ endpointId: ENDPOINTS.busy, lease, pacedInMs: null }]);
    expect(await readLane(db, ENDPOINTS.busy)).toMatchObject({ workerId: null, dueAt: expect.any(Date) });
  });

  bounded(
    "finding the endpoints that have failed for five days",
    50,
    async ({ db }) => expect(await findToDisable(db)).toMatchObject([{ id: ENDPOINTS.busy }]),
    `UPDATE endpoint SET auto_disable_after = CASE WHEN id = '${ENDPOINTS.busy}' THEN 12 END;
     UPDATE endpoint_health SET consecutive_failures = 0, failing_since = now() - interval '6 days', streak_to = now(),
       streak_from = now() - interval '6 days', enabled_at = now() - interval '7 days'
     WHERE endpoint_id = '${ENDPOINTS.busy}'`,
  );

  bounded("waking the lanes that are overdue", 400, async (runtime) => {
    await wakeOverdueLanes(runtime);
    expect(await runtime.db.wakeup.count({ where: { endpointId: ENDPOINTS.busy } })).toBeGreaterThan(0);
  });

  bounded(
    "a step of ending what is under a cutoff",
    2_500,
    async (runtime) => expect(await queueTransaction(runtime, (tx) => sweepCutOff(tx, ENDPOINTS.busy))).toBe(true),
    `UPDATE endpoint SET cutoff_seq = 1e9 WHERE id = '${ENDPOINTS.busy}'`,
  );
});

it("finds the event groups of a few tenants, among thousands that the statistics have not seen", () => {
  const types = Array.from({ length: 30 }, (_, n) => ({ environment: "live", tenant: `new-${n}`, type: "new.type" }));
  return checkPlans(instance.runtime.settings, {
    within: { rows: 60, pages: 300 },
    tables: ["event_group"],
    given: `TRUNCATE event_group; DELETE FROM pg_statistic WHERE starelid = 'event_group'::regclass;
      INSERT INTO event_group (environment, tenant, type)
      SELECT 'live', 'new-' || n, 'new.type' FROM generate_series(0, 9999) n`,
    run: async ({ pool }) => expect(new Set(await registerTypes(pool, types)).size).toBe(30),
  });
});

describe("a recovery", () => {
  const recover = (runtime: Runtime, endpointId: string, include?: RecoveryKind[]) =>
    startRecovery({ ...instance.context(), runtime }, endpointId, { since: "2020-01-01", include });

  // Five rows for each of its 240 or so failures.
  bounded("counts an endpoint's failures, and reads no other's history", 1_500, async (runtime) => {
    expect((await recover(runtime, ENDPOINTS.flaky)).counts.failed).toBeGreaterThan(0);
  });

  bounded(
    "reads a page at a time of a type that has all the traffic",
    10_200,
    async ({ db }) => {
      const group = await db.eventGroup.findFirstOrThrow({ where: { tenant: "tenant-0", type: "type.0" } });
      const range = { from: idFloor("evt", 0), to: "evt_2" };
      const search = { groupIds: [String(group.id)], range, versions: { from: 0, to: 1 }, after: null };
      const { last } = await readRoutedBy(db, search);
      expect((await readRoutedBy(db, { ...search, after: last })).rows).toHaveLength(5_000);
    },
    ONE_BUSY_TYPE,
  );

  bounded("counts a backlog with one pass over it, and brings forward a step's worth", 28_000, async (runtime) => {
    expect((await recover(runtime, ENDPOINTS.busy, ["pending"])).counts.pending).toBeGreaterThan(23_000);
    await advanceOperations(runtime);
    expect((await runtime.db.operation.findFirstOrThrow()).done).toBe(1_000);
  });
});

describe("retention", () => {
  bounded("finds that nothing has expired", 100, async (runtime) => {
    expect(await applyRetention(runtime)).toBe(false);
  });

  bounded(
    "deletes one batch of a history that has all expired",
    35_000,
    async (runtime) => expect(await applyRetention(runtime)).toBe(true),
    "UPDATE installation SET retention_days = 0.0001",
  );
});
