import type { Outcome } from "@/lib/schemas/attempt";
import type { RetryPolicy } from "@/lib/schemas/endpoint";

const MINUTE = 60;
const HOUR = 3600;

const NAMED_DELAYS = {
  extended: [
    MINUTE,
    5 * MINUTE,
    15 * MINUTE,
    30 * MINUTE,
    HOUR,
    2 * HOUR,
    4 * HOUR,
    8 * HOUR,
    12 * HOUR,
    18 * HOUR,
    24 * HOUR,
  ],
  quick: [5, 30],
};

export const JITTER = 0.2;

/** The base delay, in seconds, after each failed attempt but the last. */
export function retryDelays(policy: RetryPolicy): number[] {
  return typeof policy === "string" ? NAMED_DELAYS[policy] : policy.delaysSeconds;
}

export function defaultAutoDisableAfter(policy: RetryPolicy): number | null {
  return policy === "extended" ? 12 : null;
}

/** From 0 to 1. FNV-1a with a final mix, so that ids which differ in one character still spread evenly. */
function spread(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

function jittered(milliseconds: number, deliveryId: string, number: number): number {
  return Math.round(milliseconds * (1 + JITTER * (2 * spread(`${deliveryId}/${number}`) - 1)));
}

/** The jittered wait after failed attempt `number`, or null if that was the last. */
export function scheduledDelayMs(policy: RetryPolicy, deliveryId: string, number: number): number | null {
  const seconds = retryDelays(policy)[number - 1];
  return seconds === undefined ? null : jittered(seconds * 1000, deliveryId, number);
}

type Reply = Pick<Outcome, "statusCode" | "facts">;

function retryAfterMs({ statusCode, facts }: Reply): number {
  return statusCode === 429 || statusCode === 503 ? (facts.retryAfterSeconds ?? 0) * 1000 : 0;
}

/** The wait before the next attempt: the schedule's, or the receiver's `Retry-After` if that is longer. */
export function retryDelayMs(policy: RetryPolicy, deliveryId: string, number: number, reply: Reply): number | null {
  const scheduled = scheduledDelayMs(policy, deliveryId, number);
  return scheduled === null ? null : Math.max(scheduled, retryAfterMs(reply));
}

/** Where a delivery stands in its schedule as an attempt begins. */
export interface Progress {
  id: string;
  attemptCount: number;
  /** Those of its attempts that cost no allowance. */
  extraAttempts: number;
  /** Those that failed through Hookwell's own fault. */
  ownFailures: number;
  /** A person made this attempt due before its time. */
  broughtForward: boolean;
}

const OWN_FAILURE_DELAY_MS = { first: 5_000, longest: HOUR * 1000 };
/** About four days of Hookwell's own failures. Past that they count, so that no delivery waits for ever. */
const MAX_OWN_FAILURES = 100;

/**
 * The retry that follows a failed attempt, or null if none does. An `extra` attempt costs no allowance, and its retry
 * also waits for the time that was scheduled before it.
 */
export function afterFailure(
  policy: RetryPolicy,
  { id, attemptCount, extraAttempts, ownFailures, broughtForward }: Progress,
  reply: Reply,
  ownFailure: boolean,
): { delayMs: number; extra: boolean } | null {
  if (broughtForward) return { delayMs: retryAfterMs(reply), extra: true };
  if (ownFailure && ownFailures < MAX_OWN_FAILURES) {
    const { first, longest } = OWN_FAILURE_DELAY_MS;
    return { delayMs: jittered(Math.min(first * 2 ** ownFailures, longest), id, attemptCount + 1), extra: true };
  }
  const delayMs = retryDelayMs(policy, id, attemptCount - extraAttempts + 1, reply);
  return delayMs === null ? null : { delayMs, extra: false };
}

/** How long this reply holds the endpoint's other deliveries. */
export function holdMs(reply: Reply): number {
  return reply.statusCode === 429 ? retryAfterMs(reply) : 0;
}

/** When a pending delivery's last attempt falls, if every one until then fails at once. Leave extra attempts out. */
export function lastPossibleAttemptAt(
  policy: RetryPolicy,
  delivery: { id: string; attemptCount: number; nextAttemptAt: Date },
): Date {
  let at = delivery.nextAttemptAt.getTime();
  for (let number = delivery.attemptCount + 1; number <= retryDelays(policy).length; number++) {
    at += scheduledDelayMs(policy, delivery.id, number) ?? 0;
  }
  return new Date(at);
}
