import { expect, test } from "vitest";
import type { Outcome } from "@/lib/schemas/attempt";
import { Throttle } from "./throttle";

const LIMITS = { maxConcurrency: 32, rateLimitPerSecond: null, ordered: false };
const outcome = (cause: Outcome["cause"]) => ({ cause }) as Outcome;

test.each([
  ["connection_refused", 64],
  ["timeout", 8],
] as const)("an endpoint is slowed by %s %i times in a row, until it succeeds", (cause, times) => {
  const throttle = new Throttle();
  const pace = () => [throttle.slots(LIMITS), throttle.rate(LIMITS)];
  for (let i = 1; i < times; i++) throttle.note(outcome(cause), i);
  expect(pace()).toEqual([32, null]);

  throttle.note(outcome(cause), times);
  expect(pace()).toEqual([4, 200]);
  expect([5, 900].map((rateLimitPerSecond) => throttle.rate({ ...LIMITS, rateLimitPerSecond }))).toEqual([5, 200]);

  throttle.note(outcome(null), times + 1);
  expect(pace()).toEqual([32, null]);
});
