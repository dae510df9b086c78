import { type Bucket, RANGE_SECONDS, type Range, type Series, type Tally } from "@/lib/schemas/insights";

const HOUR = 3_600;
const DAY = 86_400;
const STEPS = [60, 300, 600, 1_800, HOUR, 4 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY];
/** How long totals by the minute are kept. Those by the hour last as long as the history. */
export const MINUTES_KEPT_MS = 2 * DAY * 1_000;
/** Past this, adding up minutes would read too many rows. */
const LONGEST_IN_MINUTES_MS = 6 * HOUR * 1_000;

/** A stretch of time cut into equal buckets. Times are milliseconds since the epoch, and `to` is exclusive. */
export interface TimeWindow {
  range: Range | null;
  from: number;
  to: number;
  stepSeconds: number;
  /** Which totals to read: minutes or hours. */
  spanSeconds: number;
}

/** The attempts of one bucket, as they are added up in the database. */
export interface BucketSum {
  at: number;
  succeeded: number;
  failed: number;
  durationSumMs: number;
  slowestMs: number;
}

/** The shortest range that reaches back to `firstAt`, so that a new installation's charts are not a sliver. */
export function rangeSince(firstAt: number | null, now: number): Range {
  const ageSeconds = (now - (firstAt ?? now)) / 1_000;
  return (["15m", "1h", "6h"] as const).find((range) => ageSeconds < RANGE_SECONDS[range] - 60) ?? "24h";
}

function stepFor(lengthMs: number, maxBuckets: number, minutesKept: boolean): number {
  const shortest = minutesKept && lengthMs <= LONGEST_IN_MINUTES_MS ? 0 : HOUR;
  const needed = Math.max(lengthMs / 1_000 / maxBuckets, shortest);
  return STEPS.find((step) => step >= needed) ?? Math.ceil(needed / DAY) * DAY;
}

/** Its last bucket is the one still being filled. */
export function windowOfRange(range: Range, now: number, maxBuckets: number): TimeWindow {
  const lengthMs = RANGE_SECONDS[range] * 1_000;
  const stepSeconds = stepFor(lengthMs, maxBuckets, true);
  const stepMs = stepSeconds * 1_000;
  const to = (Math.floor(now / stepMs) + 1) * stepMs;
  const from = to - Math.ceil(lengthMs / stepMs) * stepMs;
  return { range, from, to, stepSeconds, spanSeconds: stepSeconds < HOUR ? 60 : HOUR };
}

/** Widened to whole buckets. */
export function windowBetween(from: number, to: number, now: number, maxBuckets: number): TimeWindow {
  const stepSeconds = stepFor(to - from, maxBuckets, now - from < MINUTES_KEPT_MS);
  const stepMs = stepSeconds * 1_000;
  const start = Math.floor(from / stepMs) * stepMs;
  const end = Math.max(Math.ceil(to / stepMs) * stepMs, start + stepMs);
  return { range: null, from: start, to: end, stepSeconds, spanSeconds: stepSeconds < HOUR ? 60 : HOUR };
}

function tally(sums: BucketSum[]): Tally {
  const add = (field: keyof BucketSum) => sums.reduce((total, sum) => total + sum[field], 0);
  const [succeeded, failed] = [add("succeeded"), add("failed")];
  if (succeeded + failed === 0) return { succeeded, failed, averageMs: null, slowestMs: null };
  const averageMs = Math.round(add("durationSumMs") / (succeeded + failed));
  return { succeeded, failed, averageMs, slowestMs: Math.max(...sums.map((sum) => sum.slowestMs)) };
}

export function toSeries(window: TimeWindow, sums: BucketSum[]): Series {
  const buckets: Bucket[] = [];
  for (let at = window.from; at < window.to; at += window.stepSeconds * 1_000) {
    buckets.push({ at, ...tally(sums.filter((sum) => sum.at === at)) });
  }
  const total = tally(sums);
  const attempts = total.succeeded + total.failed;
  const successRate = attempts === 0 ? null : total.succeeded / attempts;
  return { range: window.range, stepSeconds: window.stepSeconds, buckets, total: { ...total, successRate } };
}
