import { setTimeout as sleep } from "node:timers/promises";
import type { ApiReply, CallApi } from "../support/api";
import { until } from "../support/until";
import { STEP_MS, type Step } from "./plan";

const SHARDS = 8;
const REQUESTS_PER_STEP = 40;
const SINGLE_EVERY = 4;

export function typeOf(n: number): string {
  return n % 499 === 0 ? "ordered" : n % 47 === 0 ? "paced" : `shard.${n % SHARDS}`;
}

/** Most events go to two endpoints: their shard's own, and one that takes two shards. */
export const SUBSCRIPTIONS = [
  ...Array.from({ length: SHARDS }, (_, shard) => ({ eventTypes: [`shard.${shard}`] })),
  ...[0, 2, 4].map((shard) => ({ eventTypes: [`shard.${shard}`, `shard.${shard + 1}`] })),
  { eventTypes: ["ordered"], ordered: true },
  { eventTypes: ["paced"], rateLimitPerSecond: 200 },
];

/** Calls as a careful client does: again after a 503 or a lost connection, with the same idempotency key. */
export async function insist(api: CallApi, method: string, path: string, body: object): Promise<ApiReply["body"]> {
  const headers: Record<string, string> = method === "POST" ? { "idempotency-key": crypto.randomUUID() } : {};
  let reply: ApiReply | undefined;
  await until(`an answer to ${method} ${path}`, async () => {
    reply = await api(method, path, body, { headers }).catch(() => undefined);
    return reply && reply.status !== 503;
  });
  if (!reply || reply.status >= 300) throw new Error(`${method} ${path} got ${reply?.status}: ${reply?.text}`);
  return reply.body;
}

/** Spreads the step's events over its time, singly and in batches, and notes the number of each one that got a 202. */
export async function publishStep(api: CallApi, step: Step, accepted: Map<string, number>): Promise<void> {
  const boundary = (request: number): number =>
    step.firstEvent + Math.floor((step.events * request) / REQUESTS_PER_STEP);
  const eventOf = (n: number) => ({ type: typeOf(n), data: { n } });

  async function single(n: number): Promise<void> {
    accepted.set((await insist(api, "POST", "/v1/events", eventOf(n))).id, n);
  }
  async function batch(numbers: number[]): Promise<void> {
    if (numbers.length === 0) return;
    const { data } = await insist(api, "POST", "/v1/events/batch", { events: numbers.map(eventOf) });
    for (const [i, n] of numbers.entries()) accepted.set(data[i].id, n);
  }

  await Promise.all(
    Array.from({ length: REQUESTS_PER_STEP }, async (_, request) => {
      await sleep((STEP_MS * request) / REQUESTS_PER_STEP);
      const numbers = Array.from(
        { length: boundary(request + 1) - boundary(request) },
        (_, i) => boundary(request) + i,
      );
      const alone = numbers.splice(0, request % SINGLE_EVERY === 0 ? 1 : 0);
      await Promise.all([...alone.map(single), batch(numbers)]);
    }),
  );
}
