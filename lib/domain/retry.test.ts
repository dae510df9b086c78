import fc from "fast-check";
import { expect, test } from "vitest";
import { holdMs, lastPossibleAttemptAt, retryDelayMs, retryDelays, scheduledDelayMs } from "./retry";

const seeded = { seed: 20, numRuns: 300 };
const policies = fc.oneof(
  fc.constantFrom("extended", "quick"),
  fc.record({ delaysSeconds: fc.array(fc.integer({ min: 1, max: 604_800 }), { maxLength: 30 }) }),
);

test("the named policies have the documented delays", () => {
  expect(retryDelays("quick")).toEqual([5, 30]);
  expect(retryDelays("extended").map((seconds) => seconds / 60)).toEqual([
    1, 5, 15, 30, 60, 120, 240, 480, 720, 1080, 1440,
  ]);
});

test("each delay is within 20% of its base and repeatable, and none follows the last attempt", () => {
  fc.assert(
    fc.property(policies, fc.string(), (policy, id) => {
      const bases = retryDelays(policy);
      bases.forEach((seconds, i) => {
        const delay = scheduledDelayMs(policy, id, i + 1);
        expect(delay).toBeGreaterThanOrEqual(seconds * 800);
        expect(delay).toBeLessThanOrEqual(seconds * 1200);
        expect(scheduledDelayMs(structuredClone(policy), id, i + 1)).toBe(delay);
      });
      expect(scheduledDelayMs(policy, id, bases.length + 1)).toBeNull();
    }),
    seeded,
  );
});

test("neighbouring ids spread evenly over the jitter's range", () => {
  const tenths = Array(10).fill(0);
  for (let n = 0; n < 10_000; n++) {
    const delay = scheduledDelayMs("extended", `del_0abc${n.toString(36)}`, 1) ?? expect.unreachable();
    tenths[Math.min(9, Math.floor((delay - 48_000) / 2_400))]++;
  }
  expect(Math.min(...tenths)).toBeGreaterThan(900);
  expect(Math.max(...tenths)).toBeLessThan(1_100);
});

test("Retry-After can only lengthen a wait, adds no attempt, and holds others only on a 429", () => {
  fc.assert(
    fc.property(
      fc.constantFrom(429, 500, 503),
      fc.nat(3_600),
      fc.integer({ min: 1, max: 3 }),
      (statusCode, seconds, number) => {
        const reply = { statusCode, facts: { retryAfterSeconds: seconds } };
        const scheduled = scheduledDelayMs("quick", "del_1", number);
        const honoured = statusCode !== 500 && scheduled !== null && seconds * 1000 > scheduled;
        expect(retryDelayMs("quick", "del_1", number, reply)).toBe(honoured ? seconds * 1000 : scheduled);
        expect(holdMs(reply)).toBe(statusCode === 429 ? seconds * 1000 : 0);
      },
    ),
    seeded,
  );
});

test("the last possible attempt follows the delays that remain", () => {
  const nextAttemptAt = new Date(1_000_000);
  const after = (attemptCount: number) =>
    lastPossibleAttemptAt("quick", { id: "del_1", attemptCount, nextAttemptAt }).getTime() - nextAttemptAt.getTime();
  const [first, second] = [1, 2].map((number) => scheduledDelayMs("quick", "del_1", number) ?? expect.unreachable());
  expect([0, 1, 2, 7].map(after)).toEqual([first + second, second, 0, 0]);
});
