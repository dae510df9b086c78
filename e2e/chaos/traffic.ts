import { setTimeout as sleep } from "node:timers/promises";
import type { PublishedEvent } from "@/lib/schemas/event";
import type { ApiReply, CallApi } from "../support/api";
import { until } from "../support/until";
import { STEP_MS, type Step } from "./plan";

const SHARDS = 8;
const REQUESTS_PER_STEP = 40;
const SINGLE_EVERY = 4;
/** Quick replies to a burst make a lane claim far ahead. The receiver then dawdles over the last, and the claimed wait. */
export const SLOWING_TYPE = "slowing";
const BURST_EVENTS = 128;
const DAWDLING_SHARE = 3 / 8;

function typeOf(n: number): string {
  return n % 499 === 0 ? "ordered" : n % 47 === 0 ? "paced" : `shard.${n % SHARDS}`;
}

/** Most events go to two endpoints: their shard's own, and one that takes two shards. */
export const SUBSCRIPTIONS = [
  ...Array.from({ length: SHARDS }, (_, shard) => ({ eventTypes: [`shard.${shard}`] })),
  ...[0, 2, 4].map((shard) => ({ eventTypes: [`shard.${shard}`, `shard.${shard + 1}`] })),
  { eventTypes: ["ordered"], ordered: true },
  { eventTypes: ["paced"], rateLimitPerSecond: 200 },
  { eventTypes: [SLOWING_TYPE], maxConcurrency: 16 },
];

/**
 * Calls as a careful client does: again after a 503 or a lost connection, with the same idempotency key.
 * It throws on any error whose code is not among the `refusals`.
 */
export async function insist(
  api: CallApi,
  method: string,
  path: string,
  body?: object,
  refusals: string[] = [],
): Promise<ApiReply["body"]> {
  const headers: Record<string, string> = method === "POST" ? { "idempotency-key": crypto.randomUUID() } : {};
  let reply: ApiReply | undefined;
  await until(`an answer to ${method} ${path}`, async () => {
    reply = await api(method, path, body, { headers }).catch(() => undefined);
    return reply && reply.status !== 503;
  });
  if (reply && (reply.status < 300 || refusals.includes(reply.body?.error.code))) return reply.body;
  throw new Error(`${method} ${path} got ${reply?.status}: ${reply?.text}`);
}

/** What is known of an event that got a 202. */
export interface Accepted {
  n: number;
  type: string;
  deliveryCount: number;
}

/** Spreads the step's events over its time, singly and in batches, and notes each one that got a 202. */
export async function publishStep(api: CallApi, step: Step, accepted: Map<string, Accepted>): Promise<void> {
  const burst = step.opensWithBurst ? Math.min(BURST_EVENTS, Math.floor(step.events / 4)) : 0;
  const burstEnd = step.firstEvent + burst;
  const boundary = (request: number): number =>
    burstEnd + Math.floor(((step.events - burst) * request) / REQUESTS_PER_STEP);
  const between = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, i) => from + i);
  const eventOf = (n: number) =>
    n < burstEnd
      ? { type: SLOWING_TYPE, data: { n, dawdle: n >= burstEnd - burst * DAWDLING_SHARE } }
      : { type: typeOf(n), data: { n } };
  const note = (n: number, { id, type, deliveryCount }: PublishedEvent) => accepted.set(id, { n, type, deliveryCount });

  async function single(n: number): Promise<void> {
    note(n, await insist(api, "POST", "/v1/events", eventOf(n)));
  }
  async function batch(numbers: number[]): Promise<void> {
    if (numbers.length === 0) return;
    const { data } = await insist(api, "POST", "/v1/events/batch", { events: numbers.map(eventOf) });
    for (const [i, n] of numbers.entries()) note(n, data[i]);
  }

  await Promise.all([
    batch(between(step.firstEvent, burstEnd)),
    ...between(0, REQUESTS_PER_STEP).map(async (request) => {
      await sleep((STEP_MS * request) / REQUESTS_PER_STEP);
      const numbers = between(boundary(request), boundary(request + 1));
      const alone = numbers.splice(0, request % SINGLE_EVERY === 0 ? 1 : 0);
      await Promise.all([...alone.map(single), batch(numbers)]);
    }),
  ]);
}
