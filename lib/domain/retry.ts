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

/** The jittered wait after failed attempt `number`, or null if that was the last. */
export function scheduledDelayMs(policy: RetryPolicy, deliveryId: string, number: number): number | null {
  const seconds = retryDelays(policy)[number - 1];
  if (seconds === undefined) return null;
  return Math.round(seconds * 1000 * (1 + JITTER * (2 * spread(`${deliveryId}/${number}`) - 1)));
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

/** How long this reply holds the endpoint's other deliveries. */
export function holdMs(reply: Reply): number {
  return reply.statusCode === 429 ? retryAfterMs(reply) : 0;
}

/** When a pending delivery's last attempt falls, if every attempt until then fails at once. */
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
