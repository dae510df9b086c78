import { expect, test } from "vitest";
import { claim } from "@/lib/queue/attempts/claim";
import { type AttemptResult, settle } from "@/lib/queue/attempts/settle";
import { reclaim } from "@/lib/queue/lanes/reclaim";
import { takeLanes } from "@/lib/queue/lanes/take";
import { LaneKeeper } from "@/lib/worker/lanes/keeper";
import type { LaneHost } from "@/lib/worker/lanes/lane";
import { deliveries, instanceForTest, publishNumbered, subscribe } from "../support/sending";

// Orders of statements that real processes meet too seldom for a test to wait for them.

const TIMINGS = { dnsMs: null, connectMs: null, tlsMs: null, waitMs: 1, readMs: 0 };

async function oneDelivery() {
  const { api, runtime } = await instanceForTest();
  const { pool } = runtime;
  const { id: endpointId } = await subscribe(api);
  await publishNumbered(api, 1);
  return {
    api,
    runtime,
    take: async (worker: string): Promise<number> =>
      (await takeLanes(pool, { workerId: worker, except: [], limit: 1 }))[0]?.lease ?? 0,
    record: (result: AttemptResult) => settle(pool, { results: [result], health: [], totals: [] }),
    /** Claims the delivery and returns the result of a failed attempt, whose retry is due at once. */
    async fail(lease: number): Promise<AttemptResult | undefined> {
      const [supply] = await claim(
        pool,
        [{ endpointId, lease, ordered: false, cutoffSeq: 0, count: 1, largestBytes: 1_000 }],
        1_000,
      );
      const outcome = { at: Date.now(), durationMs: 1, statusCode: 500, error: null, timings: TIMINGS, preview: null };
      const attempt = { ...outcome, cause: "server_error" as const, facts: {}, revision: 1, worker: "test" };
      const job = supply?.jobs[0];
      return (
        job && {
          deliveryId: job.id,
          endpointId,
          lease,
          attemptCount: job.attemptCount,
          attempt,
          extra: false,
          ownFailure: false,
          retryAt: 0,
        }
      );
    },
  };
}

test("a result written again after a lost reply counts once, even if the retry is already claimed", async () => {
  const { api, take, fail, record } = await oneDelivery();
  const lease = await take("worker");
  const first = (await fail(lease)) as AttemptResult;
  await record(first);
  const second = (await fail(lease)) as AttemptResult;
  await record(first);
  expect(await deliveries(api)).toMatchObject([{ status: "delivering", attemptCount: 1 }]);
  await record(second);
  expect(await deliveries(api)).toMatchObject([{ status: "pending", attemptCount: 2 }]);
});

test("a worker that lost its lane can neither record nor claim", async () => {
  const { api, runtime, take, fail, record } = await oneDelivery();
  const oldLease = await take("never reported");
  const late = (await fail(oldLease)) as AttemptResult;
  expect(await reclaim(runtime.pool)).toBe(1);
  await record(late);
  expect(await fail(oldLease)).toBeUndefined();
  expect(await deliveries(api)).toMatchObject([{ status: "pending", attemptCount: 0 }]);

  await fail(await take("successor"));
  await record(late);
  expect(await deliveries(api)).toMatchObject([{ status: "delivering", attemptCount: 0 }]);
});

test("a worker trusts its leases for five seconds after a heartbeat, and not before the first", async () => {
  const { runtime } = await instanceForTest();
  const keeper = new LaneKeeper(runtime, {} as LaneHost, "worker");
  expect(keeper.inContact(performance.now())).toBe(false);
  const before = performance.now();
  await keeper.beatIfDue(() => ({ id: "worker", name: "test", kind: "worker", inFlight: 0 }));
  expect(keeper.inContact(before + 4_999)).toBe(true);
  expect(keeper.inContact(performance.now() + 5_000)).toBe(false);
});
