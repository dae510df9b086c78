import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scheduledDelayMs } from "@/lib/domain/retry";
import type { Delivery } from "@/lib/schemas/delivery";
import { disableFailingEndpoints } from "@/lib/services/endpoints/auto-disable";
import type { ReceivedRequest } from "../support/receiver";
import {
  deliveries,
  dispatchRetries,
  eventually,
  gate,
  instanceForTest,
  publishNumbered,
  statuses,
  subscribe,
} from "../support/sending";

const ONCE = { delaysSeconds: [] };
const plannedDelayMs = (...attempt: Parameters<typeof scheduledDelayMs>) =>
  scheduledDelayMs(...attempt) ?? expect.unreachable();
const endOf = ({ at, durationMs }: { at: string; durationMs: number }) => Date.parse(at) + durationMs;

describe("the schedule", () => {
  test("the quick policy makes three attempts, 5 s and then 30 s apart, and ends failed", {
    timeout: 90_000,
  }, async () => {
    const { api } = await instanceForTest({ dispatch: true });
    const { requests } = await subscribe(api, () => 503, { retryPolicy: "quick" });
    const [eventId] = await publishNumbered(api, 1);
    await eventually(async () => expect(await statuses(api)).toEqual(["failed"]), 75_000);

    const [delivery] = await deliveries(api);
    expect(requests.map(({ headers }) => [headers["webhook-id"], headers["webhook-attempt"]])).toEqual(
      ["1", "2", "3"].map((number) => [eventId, number]),
    );
    expect(new Set(requests.map(({ headers }) => headers["webhook-timestamp"])).size).toBe(3);
    for (const number of [1, 2]) {
      const gap = requests[number].at - requests[number - 1].at;
      const planned = plannedDelayMs("quick", delivery.id, number);
      expect(gap).toBeGreaterThanOrEqual(planned - 2);
      expect(gap).toBeLessThan(planned + 3_000);
    }
    expect(delivery).toMatchObject({
      attemptCount: 3,
      nextAttemptAt: null,
      responseStatus: 503,
      cause: "gateway_error",
    });
  });

  test("the default policy makes twelve attempts, each due when its delay says, in any time zone", async () => {
    // Every test database is in India's zone.
    vi.stubEnv("TZ", "America/St_Johns");
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(new Date(0).getTimezoneOffset()).toBe(210);
    const instance = await instanceForTest();
    const { requests } = await subscribe(instance.api, () => 500);
    await publishNumbered(instance.api, 1);
    await instance.dispatch();
    for (let number = 1; number < 12; number++) {
      const [delivery] = await deliveries(instance.api);
      const wait = Date.parse(delivery.nextAttemptAt) - endOf(delivery.attempts.at(-1));
      expect(Math.abs(wait - plannedDelayMs("extended", delivery.id, number))).toBeLessThan(2_000);
      expect((await instance.dispatch()).attempted).toBe(0);
      await dispatchRetries(instance);
    }
    expect([requests.length, await statuses(instance.api)]).toEqual([12, ["failed"]]);
  });

  test("each endpoint's delivery of one event is retried on its own", async () => {
    const instance = await instanceForTest();
    const failing =
      (times: number) =>
      ({ headers }: ReceivedRequest) =>
        Number(headers["webhook-attempt"]) > times ? 200 : 500;
    const receivers = [];
    for (const times of [1, 2, 3]) receivers.push(await subscribe(instance.api, failing(times)));
    await publishNumbered(instance.api, 1);
    for (let round = 0; round < 5; round++) await dispatchRetries(instance);
    expect(receivers.map(({ requests }) => requests.length)).toEqual([2, 3, 4]);
    expect(await statuses(instance.api)).toEqual(Array(3).fill("succeeded"));
  });

  test("a new policy applies from the next failure", async () => {
    const instance = await instanceForTest();
    const { id } = await subscribe(instance.api, () => 500);
    await publishNumbered(instance.api, 1);
    await instance.dispatch();
    const [before] = await deliveries(instance.api);
    await instance.api("PATCH", `/v1/webhooks/${id}`, { retryPolicy: ONCE });
    expect(await deliveries(instance.api)).toEqual([before]);
    await dispatchRetries(instance);
    expect(await deliveries(instance.api)).toMatchObject([{ status: "failed", attemptCount: 2 }]);
  });

  test.each([
    [503, "600", 600],
    [429, "999999", 3600],
    [429, "1", null],
    [500, "600", null],
  ])("a %i with Retry-After: %s waits %s s, or else as scheduled", async (status, value, seconds) => {
    const { api, dispatch } = await instanceForTest();
    await subscribe(api, (_, response) => void response.writeHead(status, { "retry-after": value }).end());
    await publishNumbered(api, 1);
    await dispatch();
    const [delivery] = await deliveries(api);
    const expected = seconds ? seconds * 1000 : plannedDelayMs("extended", delivery.id, 1);
    expect(Math.abs(Date.parse(delivery.nextAttemptAt) - endOf(delivery.attempts[0]) - expected)).toBeLessThan(2_000);
  });
});

describe("pausing and deleting", () => {
  test("a paused endpoint keeps what waits, gets nothing new, and resumes", async () => {
    const { api, dispatch } = await instanceForTest();
    const { id, requests } = await subscribe(api);
    await publishNumbered(api, 2);
    await api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" });
    await publishNumbered(api, 1);
    expect([(await dispatch()).attempted, await statuses(api)]).toEqual([0, ["pending", "pending"]]);
    await api("PATCH", `/v1/webhooks/${id}`, { status: "enabled" });
    await dispatch();
    expect([requests.length, await statuses(api)]).toEqual([2, ["succeeded", "succeeded"]]);
  });

  test("a running worker uses a changed URL for attempts that start a second later", async () => {
    const { api } = await instanceForTest({ dispatch: true });
    const { id, url, requests } = await subscribe(api, ({ path }) => (path === "/new" ? 200 : 500));
    await publishNumbered(api, 1);
    await eventually(async () => expect(await deliveries(api)).toMatchObject([{ attemptCount: 1 }]));
    await api("PATCH", `/v1/webhooks/${id}`, { url: `${url}/new` });
    await sleep(1_000);
    await api("POST", `/v1/webhook-deliveries/${(await deliveries(api))[0].id}/retry`);
    await eventually(async () => expect(await statuses(api)).toEqual(["succeeded"]));
    expect(requests.map(({ path }) => path)).toEqual(["/", "/new"]);
  });

  test.each([
    [200, "succeeded"],
    [500, "canceled"],
  ])("deleting cancels what waits, and an attempt in flight that gets %i ends %s", async (status, ending) => {
    const { api } = await instanceForTest({ dispatch: true });
    const { handler, open } = gate();
    const { id, requests } = await subscribe(api, handler, { maxConcurrency: 1 });
    await publishNumbered(api, 3);
    await eventually(() => expect(requests).toHaveLength(1));
    expect(await statuses(api)).toEqual(["delivering", "pending", "pending"]);
    await api("DELETE", `/v1/webhooks/${id}`);
    open(status);
    await eventually(async () => expect(await statuses(api)).toEqual([ending, "canceled", "canceled"]));
    expect(requests).toHaveLength(1);
  });

  test("a queue too long to cancel at once is canceled by the worker, with nothing sent", async () => {
    const { api, dispatch, runtime } = await instanceForTest();
    const { id, requests } = await subscribe(api);
    for (let i = 0; i < 3; i++) await publishNumbered(api, 900);
    await api("DELETE", `/v1/webhooks/${id}`);
    await dispatch();
    expect(await runtime.db.finishedDelivery.count({ where: { status: "canceled" } })).toBe(2_700);
    expect(requests).toHaveLength(0);
  });

  test("erasing a payload while its attempt is out cancels the retry", async () => {
    const { api } = await instanceForTest({ dispatch: true });
    const { handler, open } = gate();
    const { requests } = await subscribe(api, handler);
    const [eventId] = await publishNumbered(api, 1);
    await eventually(() => expect(requests).toHaveLength(1));
    await api("DELETE", `/v1/events/${eventId}/payload`);
    open(500);
    await eventually(async () =>
      expect(await deliveries(api)).toMatchObject([{ status: "canceled", attemptCount: 1 }]),
    );
  });
});

describe("auto-disable", () => {
  async function failingEndpoint(fields: object) {
    const instance = await instanceForTest();
    const reply = { status: 500 };
    const { id, requests } = await subscribe(instance.api, () => reply.status, fields);
    const path = `/v1/webhooks/${id}`;
    const read = async () => (await instance.api("GET", path)).body;
    const send = async (count: number) => {
      await publishNumbered(instance.api, count);
      await instance.dispatch();
    };
    return { ...instance, instance, reply, requests, path, read, send };
  }

  test("fifty failed attempts and a failed ping disable nothing, but show the outage", async () => {
    const { api, path, read, send } = await failingEndpoint({});
    await send(50);
    await api("POST", `${path}/test`);
    const times = (await deliveries(api)).map(({ attempts }: Delivery) => attempts[0].at);
    expect(await read()).toMatchObject({
      status: "enabled",
      consecutiveFailures: 0,
      failingSince: expect.toBeOneOf(times),
    });
  });

  test("it counts deliveries that ran out, and enabling starts the count again", async () => {
    const { api, path, read, send } = await failingEndpoint({ retryPolicy: ONCE, autoDisableAfter: 3 });
    await send(2);
    expect(await read()).toMatchObject({ status: "enabled", consecutiveFailures: 2 });
    await send(1);
    expect(await read()).toMatchObject({ status: "disabled", disabledReason: "auto", consecutiveFailures: 3 });
    await api("PATCH", path, { status: "enabled" });
    await send(1);
    expect(await read()).toMatchObject({ status: "enabled", disabledReason: null, consecutiveFailures: 1 });
  });

  test("a delivery does not count if another succeeded after its first attempt", async () => {
    const policy = { retryPolicy: { delaysSeconds: [600] }, autoDisableAfter: 1 };
    const { instance, reply, read, send } = await failingEndpoint(policy);
    await send(1);
    reply.status = 200;
    await send(1);
    expect(await read()).toMatchObject({ failingSince: null });
    reply.status = 500;
    await dispatchRetries(instance);
    expect(await statuses(instance.api)).toEqual(["failed", "succeeded"]);
    expect(await read()).toMatchObject({ status: "enabled", consecutiveFailures: 0 });
  });

  test("what was waiting fails, even if the endpoint is enabled again before the sweep gets to it", async () => {
    const { api, runtime, dispatch, path, read, send, requests } = await failingEndpoint({ autoDisableAfter: 1_500 });
    for (let i = 0; i < 2; i++) await send(749);
    await runtime.pool.query(
      "UPDATE endpoint_health SET streak_from = now() - interval '121 hours', enabled_at = now() - interval '9 days'",
    );
    await dispatch();
    expect(await read()).toMatchObject({ status: "enabled" });

    await send(2);
    await disableFailingEndpoints(runtime);
    expect(await read()).toMatchObject({ status: "disabled", disabledReason: "auto" });
    await api("PATCH", path, { status: "enabled" });
    await send(1);
    expect(await runtime.db.finishedDelivery.count({ where: { status: "failed" } })).toBe(1_500);
    expect(requests).toHaveLength(1_500 + 1);
    expect(await read()).toMatchObject({ status: "enabled" });
  });
});
