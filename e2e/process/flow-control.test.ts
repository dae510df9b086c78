import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, vi } from "vitest";
import { deliveries, eventually, gate, numbersReceived, publishNumbered } from "../support/sending";
import { type Fleet, received, test } from "./fleet";

vi.setConfig({ maxConcurrency: 10 });

const twoWorkers = (fleet: Fleet) => Promise.all([fleet.worker(), fleet.worker()]);
const upTo = (count: number): number[] => [...Array(count).keys()];

describe.concurrent("with two workers", () => {
  test("maxConcurrency is reached and never passed, also while the lane changes hands", async ({ fleet }) => {
    const start = gate();
    let open = 0;
    let peak = 0;
    const receiver = await fleet.subscribe(
      async (...call) => {
        peak = Math.max(peak, ++open);
        await Promise.all([start.handler(...call), sleep(receiver.requests.length % 7 === 0 ? 300 : 20)]);
        open--;
        return 200;
      },
      { maxConcurrency: 5 },
    );
    const workers = await twoWorkers(fleet);
    await publishNumbered(fleet.api, 200);
    await received(receiver, 5);
    const [holder] = await fleet.holderFirst(...workers);
    start.open(200);
    await received(receiver, 30);
    await holder.stop();

    await fleet.drained();
    expect(peak).toBe(5);
    expect(receiver.requests).toHaveLength(200);
  });

  test("the rate is kept and the excess waits", async ({ fleet }) => {
    const receiver = await fleet.subscribe(undefined, { rateLimitPerSecond: 20 });
    await twoWorkers(fleet);
    const began = Date.now();
    await Promise.all(upTo(4).map((batch) => publishNumbered(fleet.api, 25, 25 * batch)));

    await fleet.drained();
    expect(receiver.requests).toHaveLength(100);
    // A busy receiver notes requests late and in bunches, so each is held only to the earliest time it could be sent.
    for (const [i, { at }] of receiver.requests.entries()) expect(at).toBeGreaterThanOrEqual(began + 50 * i - 5);
    const starts: number[] = (await deliveries(fleet.api)).map((d: { attempts: [{ at: string }] }) =>
      Date.parse(d.attempts[0].at),
    );
    // Recorded times are whole milliseconds, which can pull the 21st start just inside a second.
    for (const start of starts) {
      expect(starts.filter((other) => other >= start && other < start + 1_000).length).toBeLessThanOrEqual(21);
    }
  });

  test("the rate is kept across a change of hands", async ({ fleet }) => {
    const receiver = await fleet.subscribe(undefined, { rateLimitPerSecond: 0.125 });
    const workers = await twoWorkers(fleet);
    const began = Date.now();
    await publishNumbered(fleet.api, 2);
    await received(receiver, 1);
    const [holder] = await fleet.holderFirst(...workers);
    await holder.stop();

    await received(receiver, 2);
    expect(receiver.requests[1]?.at).toBeGreaterThanOrEqual(began + 8_000);
  });

  test("order is kept within a batch, between requests and through a retry", async ({ fleet }) => {
    const receiver = await fleet.subscribe(() => (receiver.requests.length === 4 ? 503 : 200), {
      ordered: true,
      retryPolicy: { delaysSeconds: [1] },
    });
    await twoWorkers(fleet);
    await publishNumbered(fleet.api, 30);
    for (let n = 30; n < 40; n++) await publishNumbered(fleet.api, 1, n);

    await fleet.drained();
    expect(numbersReceived(receiver)).toEqual([0, 1, 2, 3, ...upTo(40).slice(3)]);
  });

  test("a replay joins the tail of an ordered endpoint", async ({ fleet }) => {
    const rest = gate();
    const receiver = await fleet.subscribe(
      (...call) => (receiver.requests.length === 1 ? 500 : rest.handler(...call)),
      {
        ordered: true,
        retryPolicy: { delaysSeconds: [] },
      },
    );
    await twoWorkers(fleet);
    await publishNumbered(fleet.api, 4);
    await received(receiver, 2);
    const [failed] = await deliveries(fleet.api, "status=failed");
    expect((await fleet.api("POST", `/v1/webhook-deliveries/${failed.id}/replay`)).status).toBe(202);
    await publishNumbered(fleet.api, 1, 4);
    rest.open(200);

    await fleet.drained();
    expect(numbersReceived(receiver)).toEqual([0, 1, 2, 3, 0, 4]);
  });

  test("order is kept through a worker's death", async ({ fleet }) => {
    const receiver = await fleet.subscribe(() => (receiver.requests.length === 6 ? undefined : 200), { ordered: true });
    const workers = await twoWorkers(fleet);
    await publishNumbered(fleet.api, 20);
    await received(receiver, 6);
    const [holder] = await fleet.holderFirst(...workers);
    await holder.stop("SIGKILL");

    await fleet.drained();
    expect(numbersReceived(receiver)).toEqual([...upTo(6), ...upTo(20).slice(5)]);
  });

  test.for(["stays", "leaves"])("a 429 holds the other deliveries when its worker %s", async (fate, { fleet }) => {
    const receiver = await fleet.subscribe(
      (_, response) =>
        receiver.requests.length === 1 ? void response.writeHead(429, { "retry-after": "8" }).end() : 200,
      { retryPolicy: { delaysSeconds: [1] } },
    );
    const workers = await twoWorkers(fleet);
    await publishNumbered(fleet.api, 1);
    await eventually(async () => expect(await deliveries(fleet.api)).toMatchObject([{ attemptCount: 1 }]));
    const [holder] = await fleet.holderFirst(...workers);
    if (fate === "leaves") await holder.stop();
    await publishNumbered(fleet.api, 5, 1);

    await fleet.drained();
    const [refusedAt = 0, ...later] = receiver.requests.map(({ at }) => at);
    expect(later).toHaveLength(6);
    // Less what the clocks round away.
    expect(Math.min(...later)).toBeGreaterThanOrEqual(refusedAt + 8_000 - 5);
  });
});
