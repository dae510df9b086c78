import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { percentile } from "./report";
import type { Sink } from "./sink";
import { type Stage, until } from "./stage";

const PUBLISHERS = 64;
const TYPES = 10;

export interface Load {
  events: number;
  bytes?: number;
  batch?: number;
  keyed?: boolean;
  typeOf?(n: number): string;
}

/** JSON of about this size that compresses about as well as real records do. */
function lineItems(bytes: number): string {
  const item = (n: number) => ({
    sku: randomBytes(8).toString("hex"),
    name: `Item ${n}`,
    quantity: n % 7,
    unitPrice: 1999,
    currency: "EUR",
  });
  return JSON.stringify(Array.from({ length: Math.ceil(bytes / 90) }, (_, n) => item(n)));
}

/** Ten endpoints, each with a type of its own. */
export async function subscribeTen(stage: Stage, fields: object = {}): Promise<void> {
  for (let n = 0; n < TYPES; n++) await stage.subscribe({ eventTypes: [`load.${n}`], ...fields });
}

/** Publishes as fast as the server accepts. Returns events a second. */
export async function publish(stage: Stage, load: Load): Promise<number> {
  const { events, bytes = 1024, batch = 1, keyed, typeOf = (n) => `load.${n % TYPES}` } = load;
  const items = lineItems(bytes);
  const event = (n: number): string => `{"type":"${typeOf(n)}","data":{"n":${n},"items":${items}}}`;
  const start = performance.now();
  let next = 0;
  async function publisher(): Promise<void> {
    while (next < events) {
      const first = next;
      next = Math.min(events, next + batch);
      const headers = keyed ? { "idempotency-key": randomUUID() } : undefined;
      const bodies = Array.from({ length: next - first }, (_, i) => event(first + i));
      if (batch === 1) await stage.call("POST", "/v1/events", bodies[0], headers);
      else await stage.call("POST", "/v1/events/batch", `{"events":[${bodies}]}`, headers);
    }
  }
  await Promise.all(Array.from({ length: batch === 1 ? PUBLISHERS : 4 }, publisher));
  return (events * 1000) / (performance.now() - start);
}

/** Deliveries a second, from the first publish until every first attempt is in the database. */
export async function deliver(
  stage: Stage,
  load: Load,
  sink: Sink = stage.sink,
): Promise<{ delivered: number; accepted: number }> {
  const goal = sink.received + load.events;
  const start = performance.now();
  const accepted = await publish(stage, load);
  await until(() => sink.received >= goal);
  await until(
    async () => (await stage.sql.query("SELECT FROM queued_delivery WHERE attempt_count = 0 LIMIT 1")).rowCount === 0,
  );
  return { accepted, delivered: (load.events * 1000) / (performance.now() - start) };
}

/** The 99th percentile, in ms, from publish to arrival at a path ending in `/timed`, at 200 events a second. */
export async function latency(stage: Stage, type: string, goOn: (sent: number) => boolean): Promise<number> {
  const { delays } = stage.sink;
  delays.length = 0;
  const start = performance.now();
  const published: Promise<string>[] = [];
  while (goOn(published.length) && published.length < 60_000) {
    await sleep(Math.max(0, start + published.length * 5 - performance.now()));
    published.push(stage.call("POST", "/v1/events", { type, data: { sentAt: performance.now() } }));
  }
  await Promise.all(published);
  await until(() => delays.filter(Number.isFinite).length >= published.length);
  return percentile(delays.filter(Number.isFinite), 0.99);
}
