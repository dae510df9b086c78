import { afterEach, expect, test, vi } from "vitest";
import { applyRetention } from "@/lib/services/retention/apply";
import type { CallApi } from "../support/api";
import { bodyOf, changeEndpoint, publishOne } from "../support/calls";
import { deliveries, instanceForTest, publishNumbered, subscribe } from "../support/sending";
import { startStage } from "../support/stage";

const HOUR_MS = 3_600_000;
const EVENT = { type: "a", data: 1 };
const elapsed = performance.now.bind(performance);

function correctClocks(): void {
  vi.useRealTimers();
  vi.restoreAllMocks();
}
afterEach(correctClocks);

/** Moves the steady clock too, as when a process starts with a wrong clock or its machine was suspended. */
async function withClocksOff<Result>(byMs: number, work: () => Promise<Result>): Promise<Result> {
  vi.setSystemTime(Date.now() + byMs);
  vi.spyOn(performance, "now").mockImplementation(() => elapsed() + byMs);
  return work().finally(correctClocks);
}

async function countMissed(api: CallApi, id: string, since: Date): Promise<number> {
  return (await bodyOf(200, api("POST", `/v1/webhooks/${id}/recover`, { since, dryRun: true }))).counts.missed;
}

function expectSince(since: Date, time: string): void {
  expect(Date.parse(time)).toBeGreaterThanOrEqual(since.getTime());
  expect(Date.parse(time)).toBeLessThanOrEqual(Date.now());
}

function aMomentAgo(): Date {
  return new Date(Date.now() - 1_000);
}

test("a clock that was ahead for one publish leaves no mark on later events", async () => {
  const { api } = await instanceForTest();
  const since = aMomentAgo();
  const { id } = await subscribe(api);
  await withClocksOff(HOUR_MS, () => publishOne(api, EVENT));
  await changeEndpoint(api, id, { status: "disabled" });
  const ids = await publishNumbered(api, 10);
  await changeEndpoint(api, id, { status: "enabled" });
  expect(await countMissed(api, id, since)).toBe(10);
  expect(ids.toSorted()).toEqual(ids);
  for (const { createdAt } of (await api("GET", "/v1/events")).body.data) expectSince(since, createdAt);
});

test.each([HOUR_MS, 800, -HOUR_MS])("an event published with a clock %i ms off is recovered", async (byMs) => {
  const { api } = await instanceForTest();
  const since = aMomentAgo();
  const { id } = await subscribe(api, undefined, { status: "disabled" });
  await subscribe(api);
  await publishOne(api, EVENT);
  const keyed = { headers: { "idempotency-key": "order-1234" } };
  const event = await withClocksOff(byMs, () => publishOne(api, EVENT, keyed));
  expectSince(since, event.createdAt);
  expect(await publishOne(api, EVENT, keyed)).toEqual(event);
  expect(await countMissed(api, id, since)).toBe(2);
  const made = await deliveries(api);
  expect(made).toHaveLength(2);
  for (const { createdAt } of made) expectSince(since, createdAt);
});

test("a pause with a clock ahead and an enabling with one behind still enclose what was missed", async () => {
  const { api } = await instanceForTest();
  const since = aMomentAgo();
  const { id } = await subscribe(api);
  await withClocksOff(HOUR_MS, () => changeEndpoint(api, id, { status: "disabled" }));
  await publishNumbered(api, 10);
  await withClocksOff(-HOUR_MS, () => changeEndpoint(api, id, { status: "enabled" }));
  expect(await countMissed(api, id, since)).toBe(10);
  expectSince(since, (await api("GET", `/v1/webhooks/${id}`)).body.updatedAt);
});

test("a success with a clock ahead hides no later failure", async () => {
  const stage = await startStage();
  const since = aMomentAgo();
  const customer = await stage.customer(200, { autoDisableAfter: 1 });
  await stage.publish();
  await withClocksOff(HOUR_MS, () => stage.dispatch());
  customer.answer = 500;
  await stage.publish();
  await stage.dispatch();
  const endpoint = await bodyOf(200, stage.api("GET", `/v1/webhooks/${customer.id}`));
  expect(endpoint).toMatchObject({ status: "disabled" });
  expectSince(since, endpoint.failingSince);
});

test("a rotation with a clock behind keeps its whole overlap", async () => {
  const stage = await startStage();
  const customer = await stage.customer(200);
  const rotate = () => stage.api("POST", `/v1/webhooks/${customer.id}/rotate-secret`, { overlapSeconds: 600 });
  await withClocksOff(-HOUR_MS, () => bodyOf(200, rotate()));
  await stage.publish();
  await stage.dispatch();
  expect(String(customer.requests[0].headers["webhook-signature"]).split(" ")).toHaveLength(2);
});

test("an event published with a clock a year behind outlasts retention, and the log names the clock once", async () => {
  const { api, runtime } = await instanceForTest();
  const warn = vi.fn();
  runtime.log.warn = warn;
  const { id } = await withClocksOff(-365 * 24 * HOUR_MS, async () => {
    await publishOne(api, EVENT);
    return publishOne(api, EVENT);
  });
  await applyRetention(runtime);
  expect((await api("GET", `/v1/events/${id}`)).body).toMatchObject({ payloadAvailable: true });
  expect(warn.mock.calls).toEqual([[expect.anything(), expect.stringContaining("clock")]]);
});
