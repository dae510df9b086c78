import fc from "fast-check";
import { expect, test } from "vitest";
import { RANGE_SECONDS, RANGES } from "@/lib/schemas/insights";
import { rangeSince, toSeries, windowBetween, windowOfRange } from "./time-window";

const NOW = Date.parse("2026-03-10T12:34:56Z");
const HOUR = 3_600_000;

test.each([
  [null, "15m"],
  [NOW - 60_000, "15m"],
  [NOW - 14.5 * 60_000, "1h"],
  [NOW - 2 * HOUR, "6h"],
  [NOW - 900 * HOUR, "24h"],
])("a history that began at %s is shown over %s", (firstAt, range) => {
  expect(rangeSince(firstAt, NOW)).toBe(range);
});

test.each(RANGES)("%s covers its whole length and ends with the present", (range) => {
  const { from, to, stepSeconds } = windowOfRange(range, NOW, 60);
  expect(to - from).toBe(RANGE_SECONDS[range] * 1_000);
  expect(to).toBeGreaterThan(NOW);
  expect(to - stepSeconds * 1_000).toBeLessThanOrEqual(NOW);
});

test("any stretch of time is covered by a bounded number of buckets, made of totals that are still kept", () => {
  const time = fc.integer({ min: 0, max: Date.parse("9999-01-01") });
  const recent = fc.integer({ min: NOW - 100 * HOUR, max: NOW });
  fc.assert(
    fc.property(fc.oneof(time, recent), fc.oneof(time, recent), (from, to) => {
      const window = windowBetween(from, to, NOW, 60);
      expect(window.from).toBeLessThanOrEqual(from);
      expect(window.to).toBeGreaterThanOrEqual(to);
      expect(toSeries(window, []).buckets.length).toBeLessThanOrEqual(61);
      expect(window.stepSeconds % window.spanSeconds).toBe(0);
      if (from < NOW - 48 * HOUR) expect(window.spanSeconds).toBe(3_600);
    }),
    { seed: 1 },
  );
});

test("the average weighs every attempt alike, and an empty bucket has none", () => {
  const window = windowBetween(0, 180_000, 180_000, 60);
  const series = toSeries(window, [
    { at: 0, succeeded: 9, failed: 0, durationSumMs: 90, slowestMs: 20 },
    { at: 120_000, succeeded: 0, failed: 1, durationSumMs: 910, slowestMs: 910 },
  ]);
  expect(series.buckets.map((bucket) => bucket.averageMs)).toEqual([10, null, 910]);
  expect(series.total).toEqual({ succeeded: 9, failed: 1, averageMs: 100, slowestMs: 910, successRate: 0.9 });
});
