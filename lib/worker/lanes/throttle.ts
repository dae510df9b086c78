import { holdMs } from "@/lib/domain/retry";
import { START_WITHIN_MS } from "@/lib/queue/attempts/job";
import type { Cause, Outcome } from "@/lib/schemas/attempt";

export interface Limits {
  maxConcurrency: number;
  rateLimitPerSecond: number | null;
  ordered: boolean;
}

/** A lane claims only what it is likely to start in time. */
const LOOK_AHEAD_MS = START_WITHIN_MS / 2;
const MAX_AHEAD = 1_000;
/** Timers fire late. A rate-limited lane may catch up by this much, and each second is longer by as much. */
const PACE_SLACK_MS = 5;
const SLOW_DOWN_AT_SCORE = 64;
const TIMEOUT_SCORE = 8;
const SLOWED_SLOT_SHARE = 1 / 8;
const SLOWED_AHEAD = 64;
/** A refused connection fails at once, so fewer slots alone would not slow a dead endpoint's retries. */
const SLOWED_RATE = 200;

function isTimeout(cause: Cause | string | null): boolean {
  return cause === "timeout" || cause === "connect_timeout";
}

function intervalMs(rate: number): number {
  return (1000 + PACE_SLACK_MS) / rate;
}

/** How fast one lane may go. Times are on `performance.now()`'s clock. */
export class Throttle {
  holdUntil = 0;
  pacedUntil = 0;
  /** How its latest attempt ended, as far as this worker knows. */
  condition: "unknown" | "healthy" | "failing" | "hanging" = "unknown";
  /** When the latest turn was taken or, if another worker took it, a time that is no earlier. */
  private turnAt = performance.now();
  private failureScore = 0;
  private answeredAt = Number.NEGATIVE_INFINITY;
  private periodStart = 0;
  private answersThisPeriod = 0;
  private answersLastPeriod = 0;

  /** Carries over what the lane's previous holder saw. */
  recall(health: { failingSince: Date | null; lastSuccess: unknown; lastCause: string | null }): void {
    if (health.failingSince) this.condition = isTimeout(health.lastCause) ? "hanging" : "failing";
    else if (health.lastSuccess) this.condition = "healthy";
  }

  private get isSlowedDown(): boolean {
    return this.failureScore >= SLOW_DOWN_AT_SCORE;
  }

  /** Requests at once. An endpoint that keeps failing gets fewer, which leaves the worker to the others. */
  slots({ maxConcurrency, ordered }: Limits): number {
    if (ordered) return 1;
    return this.isSlowedDown ? Math.ceil(maxConcurrency * SLOWED_SLOT_SHARE) : maxConcurrency;
  }

  /** Requests a second, or null for no limit. */
  rate({ rateLimitPerSecond }: Limits): number | null {
    return this.isSlowedDown ? Math.min(SLOWED_RATE, rateLimitPerSecond ?? SLOWED_RATE) : rateLimitPerSecond;
  }

  /** How many deliveries the lane should hold besides the `active` ones. */
  prefetchCount(limits: Limits, active: number, now: number): number {
    if (now < this.holdUntil) return 0;
    const free = this.slots(limits) - active;
    if (limits.ordered) return free;
    const recent =
      now - this.periodStart > 2 * LOOK_AHEAD_MS ? 0 : Math.max(this.answersLastPeriod, this.answersThisPeriod);
    const wanted = free + Math.min(recent, this.isSlowedDown ? SLOWED_AHEAD : MAX_AHEAD);
    const rate = this.rate(limits);
    if (rate === null) return wanted;
    const paced = Math.ceil((rate * (now + LOOK_AHEAD_MS - Math.max(now, this.pacedUntil))) / 1000);
    return Math.min(wanted, paced);
  }

  isAnswering(now: number): boolean {
    return now - this.answeredAt < 1_000;
  }

  /** Takes the next turn under the rate limit and returns 0, or returns how long to wait for it. */
  takeTurn(rate: number, now: number): number {
    if (now < this.pacedUntil) return this.pacedUntil - now;
    this.turnAt = Math.max(this.pacedUntil, now - PACE_SLACK_MS);
    this.pacedUntil = this.turnAt + intervalMs(rate);
    return 0;
  }

  /** Cuts short a wait that began under a lower rate. */
  adoptRate({ rateLimitPerSecond }: Limits): void {
    this.pacedUntil = Math.min(
      this.pacedUntil,
      this.turnAt + intervalMs(rateLimitPerSecond ?? Number.POSITIVE_INFINITY),
    );
  }

  /** The endpoint has slowed down, so its recent answers say nothing of how much to claim. */
  forgetAnswers(): void {
    this.answersThisPeriod = 0;
    this.answersLastPeriod = 0;
  }

  note(outcome: Outcome, now: number): void {
    if (isTimeout(outcome.cause)) {
      this.condition = "hanging";
      this.failureScore += TIMEOUT_SCORE;
      return;
    }
    this.condition = outcome.cause === null ? "healthy" : "failing";
    this.failureScore = outcome.cause === null ? 0 : this.failureScore + 1;
    const hold = holdMs(outcome);
    if (hold > 0) this.holdUntil = Math.max(this.holdUntil, now + hold);

    this.answeredAt = now;
    if (now - this.periodStart > LOOK_AHEAD_MS) {
      this.answersLastPeriod = now - this.periodStart > 2 * LOOK_AHEAD_MS ? 0 : this.answersThisPeriod;
      this.answersThisPeriod = 0;
      this.periodStart = now;
    }
    this.answersThisPeriod++;
  }
}
