import { setTimeout as sleep } from "node:timers/promises";
import type { Context, Runtime } from "@/lib/runtime/context";
import { systemActor } from "@/lib/schemas/actor";
import { createEndpoint } from "@/lib/services/endpoints/create";
import { generateSecret } from "@/lib/services/endpoints/secrets";
import { putEventType } from "@/lib/services/event-types/put";
import { publishBatch } from "@/lib/services/events/publish";
import { ACCEPTED } from "./behaviours";
import { CAST, type Part, REGULARS } from "./cast";
import { CATALOGUE } from "./catalogue";
import { type DemoReceiver, startDemoReceiver } from "./receivers";

export interface Scenario {
  /** A receiver that accepts anything, for endpoints that the visitor adds. */
  spareUrl: string;
  stop(): Promise<void>;
}

type Twist = { id: string; run(): Promise<unknown> };

export const TRAFFIC_MINUTES = 60;
const TICK_MS = 1_000;
const OPENING_TICKS = 3;
/** The tenants that have traffic, each as often as its share. */
const TENANTS = [
  "acme",
  "globex",
  "initech",
  "umbrella",
  "northwind",
  "contoso",
  ...REGULARS,
  ...REGULARS,
  ...REGULARS,
];
const TYPES = Object.entries(CATALOGUE).flatMap((entry) => Array.from({ length: entry[1].weight }, () => entry));

/**
 * Starts the receivers, registers them and publishes events, all through the ordinary services. The runtime must allow
 * 127.0.0.0/8, and some worker must be dispatching for its database.
 */
export async function startScenario(runtime: Runtime): Promise<Scenario> {
  const live: Context = { runtime, actor: systemActor("live", "the demo") };
  const test: Context = { runtime, actor: systemActor("test", "the demo") };
  const spare = await startDemoReceiver(() => ACCEPTED);
  const receivers: DemoReceiver[] = [spare];
  const twists = new Set<Twist>();
  const stopping = new AbortController();

  async function register({ path, behaviour, expiredCertificate, twist, ...settings }: Part): Promise<void> {
    const secret = generateSecret();
    const receiver = await startDemoReceiver(behaviour(secret), expiredCertificate);
    receivers.push(receiver);
    const url = receiver.origin + path;
    const { id } = await createEndpoint(live, { retryPolicy: "quick", ...settings, url, secret });
    if (twist) twists.add({ id, run: () => twist(live, { id, url }) });
  }

  const closeReceivers = () => Promise.all(receivers.map((receiver) => receiver.close()));
  try {
    for (const [type, { description, firesWhen, make }] of Object.entries(CATALOGUE)) {
      await putEventType(live, type, { description, firesWhen, example: make(1).data });
    }
    for (const part of CAST) await register(part);
    await createEndpoint(test, { tenant: TENANTS[0], description: "Local development", url: `${spare.origin}/dev` });
    await publish(test, 0, TYPES.length);
  } catch (error) {
    await closeReceivers();
    throw error;
  }

  const traffic = runTraffic(live, twists, stopping.signal);
  return {
    spareUrl: `${spare.origin}/webhooks`,
    async stop() {
      stopping.abort();
      await traffic;
      await closeReceivers();
    },
  };
}

async function runTraffic(ctx: Context, twists: Set<Twist>, signal: AbortSignal): Promise<void> {
  let published = 0;
  for (let tick = 0; tick < (TRAFFIC_MINUTES * 60_000) / TICK_MS && !signal.aborted; tick++) {
    // At first every tenant gets every type each second, so that all screens fill at once. Then it ebbs and flows.
    const eventsEach = tick < OPENING_TICKS ? TYPES.length : 0.8 + 0.5 * Math.sin(tick / 40);
    const count = Math.round(TENANTS.length * eventsEach);
    try {
      await playTwists(ctx, twists);
      await publish(ctx, published, count);
    } catch (error) {
      ctx.runtime.log.warn({ err: error }, "The demo skipped a step");
    }
    published += count;
    await sleep(TICK_MS, undefined, { signal }).catch(() => {});
  }
}

/** A twist waits for its endpoint's first success, so that the diagnosis has a before and an after. */
async function playTwists(ctx: Context, twists: Set<Twist>): Promise<void> {
  for (const twist of twists) {
    const health = await ctx.runtime.db.endpointHealth.findUnique({ where: { endpointId: twist.id } });
    if (!health?.lastSuccessAt) continue;
    twists.delete(twist);
    await twist.run();
  }
}

/** The numbers of tenants and of types have no common factor, so counting up visits every pair. */
async function publish(ctx: Context, firstSerial: number, count: number): Promise<void> {
  const events = Array.from({ length: count }, (_, offset) => firstSerial + offset).flatMap((serial) => {
    const [type, kind] = TYPES[serial % TYPES.length] ?? [];
    return kind ? [{ type, tenant: TENANTS[serial % TENANTS.length], ...kind.make(serial) }] : [];
  });
  await publishBatch(ctx, Buffer.from(JSON.stringify({ events })));
}
