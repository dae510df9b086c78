import { spawnHookwell } from "../support/process";
import { latency, publish } from "./load";
import { type Options, row, timed } from "./report";
import { startSink } from "./sink";
import { until, withStage } from "./stage";
import { megabytes } from "./usage";

const QUEUE_IS_EMPTY = "SELECT FROM queued_delivery LIMIT 1";

function drain(name: string, deliveries: number, bytes: number, endpoints: number): Promise<void> {
  return withStage({ HOOKWELL_DISPATCH: "off" }, async (stage) => {
    for (let n = 0; n < 100; n++) await stage.subscribe({ eventTypes: [`load.${n % (100 / endpoints)}`] });
    const batch = Math.ceil(100_000 / bytes);
    await publish(stage, {
      events: deliveries / endpoints,
      bytes,
      batch,
      typeOf: (n) => `load.${n % (100 / endpoints)}`,
    });
    const worker = spawnHookwell(["worker"], { env: { ...stage.server.env, HOOKWELL_DISPATCH: "on" } });
    const ms = await timed(async () => {
      await until(() => stage.sink.received >= deliveries);
      await until(async () => (await stage.sql.query(QUEUE_IS_EMPTY)).rowCount === 0);
    });
    row(`Draining ${name}`, (deliveries * 1000) / ms, "deliveries/s");
    row(`Draining ${name}: the worker's peak`, megabytes(worker.child.pid as number, "VmHWM"), "MB");
    await worker.stop();
  });
}

function recovery(events: number): Promise<void> {
  return withStage({}, async (stage) => {
    const id = await stage.subscribe({ url: `${stage.sink.url}/timed`, status: "disabled" });
    const since = new Date().toISOString();
    await publish(stage, { events, batch: 500 });
    await stage.call("PATCH", `/v1/webhooks/${id}`, { status: "enabled" });
    row(
      "Recovering 100,000 events: the call",
      await timed(() => stage.call("POST", `/v1/webhooks/${id}/recover`, { since })),
      "ms",
    );
    const start = performance.now();
    const p99 = await latency(stage, "new", (sent) => stage.sink.received < events + sent - 200);
    row("Recovering 100,000 events: until all have arrived", (performance.now() - start) / 1000, "s");
    row("Recovering 100,000 events: new ones to the same endpoint", p99, "ms p99");
  });
}

function deadEndpoint(backlog: number): Promise<void> {
  return withStage({}, async (stage) => {
    const healthy = (): Promise<number> => latency(stage, "healthy", (sent) => sent < 2_000);
    const dead = await startSink();
    dead.close();
    await stage.subscribe({ url: `${stage.sink.url}/timed`, eventTypes: ["healthy"] });
    const id = await stage.subscribe({
      url: dead.url,
      eventTypes: ["load.*"],
      retryPolicy: { delaysSeconds: Array(30).fill(1) },
    });
    await healthy();
    row("Publish to arrival at 200 events/s", await healthy(), "ms p99");
    await publish(stage, { events: backlog, bytes: 100, batch: 1_000 });
    // Otherwise this would time the disk catching up with that burst.
    await stage.sql.query("CHECKPOINT");
    row("The same, beside 300,000 due retries for a dead endpoint", await healthy(), "ms p99");
    row("Deleting that endpoint", await timed(() => stage.call("DELETE", `/v1/webhooks/${id}`)), "ms");
    const swept = await timed(() => until(async () => (await stage.sql.query(QUEUE_IS_EMPTY)).rowCount === 0));
    row("Until all its deliveries are canceled", swept / 1000, "s");
  });
}

export async function backlog({ scale }: Options): Promise<void> {
  await drain("1,000,000 of 1 KiB", 1_000_000 * scale, 1024, 10);
  await drain("20,000 of 100 KiB", 20_000 * scale, 100 * 1024, 1);
  await drain("2,000 of 900 KiB", 2_000 * scale, 900 * 1024, 1);
}

export async function neighbours({ scale }: Options): Promise<void> {
  await recovery(100_000 * scale);
  await deadEndpoint(300_000 * scale);
}
