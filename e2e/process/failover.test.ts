import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, vi } from "vitest";
import type { Command } from "../support/process";
import { deliveries, eventually, gate, numbersReceived, publishNumbered, statuses } from "../support/sending";
import { received, test } from "./fleet";

vi.setConfig({ maxConcurrency: 10 });

const TAKE_OVER_MS = 30_000;
const ONE_ATTEMPT = { retryPolicy: { delaysSeconds: [] } };

describe.concurrent("when a worker", () => {
  test("is killed, another takes over within 30 s and the lost attempt costs nothing", async ({ fleet }) => {
    const receiver = await fleet.subscribe(() => (receiver.requests.length > 1 ? 200 : undefined), ONE_ATTEMPT);
    const workers = await Promise.all([fleet.worker(), fleet.worker()]);
    await publishNumbered(fleet.api, 1);
    await received(receiver, 1);
    const [holder] = await fleet.holderFirst(...workers);
    await holder.stop("SIGKILL");
    const diedAt = Date.now();

    await fleet.drained();
    expect(receiver.requests.map(({ headers }) => headers["webhook-attempt"])).toEqual(["1", "1"]);
    expect(receiver.requests[1]?.at).toBeLessThan(diedAt + TAKE_OVER_MS);
    expect(await deliveries(fleet.api)).toMatchObject([{ status: "succeeded", attemptCount: 1 }]);
  });

  test("freezes, another takes over within 30 s and the late result changes nothing", async ({ fleet }) => {
    const [late, current] = [gate(), gate()];
    const receiver = await fleet.subscribe(
      (...call) => (receiver.requests.length === 1 ? late : current).handler(...call),
      ONE_ATTEMPT,
    );
    const workers = await Promise.all([fleet.worker(), fleet.worker()]);
    await publishNumbered(fleet.api, 1);
    await received(receiver, 1);
    const [holder] = await fleet.holderFirst(...workers);
    holder.child.kill("SIGSTOP");
    const frozeAt = Date.now();
    await received(receiver, 2);
    expect(receiver.requests[1]?.at).toBeLessThan(frozeAt + TAKE_OVER_MS);

    late.open(500);
    holder.child.kill("SIGCONT");
    // By the time it exits, it has written all that it ever will.
    expect(await holder.stop()).toBe(0);
    expect(await deliveries(fleet.api)).toMatchObject([{ status: "delivering", attemptCount: 0 }]);

    current.open(200);
    await fleet.drained();
    expect(await deliveries(fleet.api)).toMatchObject([{ status: "succeeded", attempts: [{ statusCode: 200 }] }]);
    expect((await fleet.api("GET", `/v1/webhooks/${receiver.id}`)).body.failingSince).toBeNull();
  });

  test("has not reached the database for five seconds, it starts no attempt until it has", async ({ fleet }) => {
    const slow = gate();
    // Quick answers make the lane claim ahead. Then one slow answer keeps those claims waiting in the worker.
    const receiver = await fleet.subscribe(
      (...call) => (receiver.requests.length === 60 ? slow.handler(...call) : 200),
      {
        maxConcurrency: 1,
      },
    );
    const link = await fleet.link();
    await publishNumbered(fleet.api, 200);
    const worker = await fleet.worker(link);
    await received(receiver, 60);
    link.silence();
    // The warning alone does not show that the time is up: a slow first connection logs it too.
    await sleep(5_000);
    await worker.printed(/Dispatch is waiting for the database/);
    slow.open(200);
    await sleep(1_500);
    expect(receiver.requests).toHaveLength(60);

    link.mend();
    await fleet.drained();
    expect(numbersReceived(receiver).sort((a, b) => a - b)).toEqual([...Array(200).keys()]);
  });

  test("looks dead only because the database was away for all, it keeps its lanes and results", async ({ fleet }) => {
    const { handler, open } = gate();
    const receiver = await fleet.subscribe(handler);
    const link = await fleet.link();
    await Promise.all([fleet.worker(link), fleet.worker(link)]);
    await publishNumbered(fleet.api, 3);
    await received(receiver, 3);
    link.silence();
    open(200);
    const alive = "SELECT FROM worker WHERE seen_at > now() - interval '16 s'";
    await eventually(async () => expect((await fleet.instance.runtime.pool.query(alive)).rows).toEqual([]));

    link.mend();
    await fleet.drained();
    expect(receiver.requests).toHaveLength(3);
  });

  test("gets SIGTERM, it records the attempts in flight, gives back the rest and exits 0", async ({ fleet }) => {
    const { handler, open } = gate();
    const receiver = await fleet.subscribe(handler, { maxConcurrency: 3 });
    const worker = await fleet.worker();
    await publishNumbered(fleet.api, 10);
    await received(receiver, 3);
    const exited = worker.stop("SIGTERM");
    const { db } = fleet.instance.runtime;
    await eventually(async () => expect(await db.worker.findMany()).toMatchObject([{ kind: "stopping" }]));
    open(200);

    expect(await exited).toBe(0);
    expect(receiver.requests).toHaveLength(3);
    expect((await statuses(fleet.api)).sort()).toEqual([...Array(7).fill("pending"), ...Array(3).fill("succeeded")]);
    expect(await db.worker.count()).toBe(0);
    expect(await fleet.instance.dispatch()).toEqual({ attempted: 7, succeeded: 7, failed: 0 });
  });

  test("gets SIGTERM while the database is silent, it still exits 0", async ({ fleet }) => {
    const { handler, open } = gate();
    const receiver = await fleet.subscribe(handler);
    const link = await fleet.link();
    const worker = await fleet.worker(link);
    await publishNumbered(fleet.api, 1);
    await received(receiver, 1);
    link.silence();
    open(200);
    expect(await worker.stop("SIGTERM")).toBe(0);
  });

  test("comes or goes, the lanes are shared out again and nothing is sent twice", async ({ fleet }) => {
    const receivers = [];
    for (let i = 0; i < 6; i++) receivers.push(await fleet.subscribe());
    let published = 0;
    const expectShares = (workers: Command[], shares: number[]) =>
      eventually(async () => {
        await publishNumbered(fleet.api, 1, published++);
        expect(await Promise.all(workers.map((worker) => fleet.lanesOf(worker)))).toEqual(shares);
      });

    const first = await fleet.worker();
    await expectShares([first], [6]);
    const others = await Promise.all([fleet.worker(), fleet.worker()]);
    await expectShares([first, ...others], [2, 2, 2]);
    expect(await first.stop()).toBe(0);
    await expectShares(others, [3, 3]);

    await fleet.drained();
    for (const receiver of receivers) {
      expect(numbersReceived(receiver).sort((a, b) => a - b)).toEqual([...Array(published).keys()]);
    }
  });
});
