import { idFloor } from "@/lib/platform/ids";
import { completeSettings, readConfiguration } from "@/lib/platform/settings";
import { createRuntime } from "@/lib/runtime/create";
import { systemActor } from "@/lib/schemas/actor";
import { applyRetention } from "@/lib/services/retention/apply";
import { addUser } from "@/lib/services/users/add";
import { cookieOf, PASSWORD } from "../support/sign-in";
import { deliver, subscribeTen } from "./load";
import { medians, type Options, percentile, percentOf, row, timed } from "./report";
import { seededEndpoint, seedHistory } from "./seed";
import { type Stage, withStage } from "./stage";

const daysAgo = (days: number): Date => new Date(Date.now() - days * 86_400_000);

/** Common, rare and absent values of each filter. */
async function filters({ sql }: Stage): Promise<Record<"webhook-deliveries" | "events", Record<string, unknown[]>>> {
  const { rows } = await sql.query("SELECT id FROM event WHERE reference = 'order-1234'");
  const shared = {
    tenant: ["tenant-0", "tenant-499"],
    createdAfter: [daysAgo(15).toISOString()],
    createdBefore: [daysAgo(12).toISOString()],
  };
  const types = ["type.0", "type.19", "rare.type"];
  return {
    "webhook-deliveries": {
      ...shared,
      status: ["succeeded", "failed", "canceled", "pending"],
      eventId: [rows[0].id],
      eventType: types,
      cause: ["server_error", "unexpected_status", "dns"],
      responseStatus: [200, 401, 418],
      webhookId: [seededEndpoint(0), seededEndpoint(3), seededEndpoint(999)],
    },
    events: { ...shared, type: types, reference: ["order-1234"] },
  };
}

function aloneAndInPairs(values: Record<string, unknown[]>): string[] {
  const terms = Object.entries(values).map(([name, list]) => list.map((value) => `${name}=${value}`));
  const pairs = terms.flatMap((left, i) =>
    left.flatMap((a) => terms.slice(i + 1).flatMap((right) => right.map((b) => `${a}&${b}`))),
  );
  return ["", ...terms.flat(), ...pairs];
}

async function p95(stage: Stage, path: string, headers?: Record<string, string>): Promise<number> {
  const times = [];
  for (let i = 0; i < 21; i++) times.push(await timed(() => stage.call("GET", path, undefined, headers)));
  return percentile(times.slice(1), 0.95);
}

async function timeLists(stage: Stage, size: string): Promise<void> {
  for (const [list, values] of Object.entries(await filters(stage))) {
    const deepPage = `&cursor=${idFloor(list === "events" ? "evt" : "del", daysAgo(10)).padEnd(26, "0")}`;
    const results: [number, string][] = [];
    for (const query of aloneAndInPairs(values)) {
      for (const page of ["", deepPage]) results.push([await p95(stage, `/v1/${list}?${query}${page}`), query]);
    }
    const [slowest, query] = results.toSorted(([a], [b]) => b - a)[0];
    const times = results.map(([ms]) => ms);
    row(`${size}: ${list}, median of ${results.length} queries`, percentile(times, 0.5), "ms p95");
    row(`${size}: ${list}, slowest query`, slowest, "ms p95", query);
  }
}

async function timeScreens(stage: Stage, size: string): Promise<void> {
  const { env, url } = stage.server;
  const configuration = readConfiguration({ ...env, PORT: new URL(url).port });
  const runtime = createRuntime(
    completeSettings(configuration, { databaseUrl: env.DATABASE_URL, secret: env.HOOKWELL_SECRET }),
  );
  await addUser(
    { runtime, actor: systemActor("live") },
    { email: "admin@example.test", role: "admin", password: PASSWORD },
  );
  const cookie = await cookieOf({ runtime }, "admin@example.test");
  const read = (name: string, input: object): string =>
    `/api/read/${name}?input=${encodeURIComponent(JSON.stringify(input))}`;
  const screens = {
    "overview data, slowest range": ["1h", "24h", "7d"].map((range) => read("overview", { range })),
    "endpoint list data": [read("endpointRows", {})],
    "diagnosis, slowest endpoint": [0, 3, 999].map((n) => `/v1/webhooks/${seededEndpoint(n)}/diagnosis`),
    "search, slowest term": ["tenant-7", "order-1234", `${stage.sink.url}/hooks/31`, seededEndpoint(5), "absent"].map(
      (text) => read("search", { text }),
    ),
    "overview page": ["/"],
    "deliveries page": ["/deliveries"],
    "endpoint page": [`/endpoints/${seededEndpoint(3)}`],
  };
  for (const [name, paths] of Object.entries(screens)) {
    const times = [];
    for (const path of paths) times.push(await p95(stage, path, { cookie }));
    row(`${size}: ${name}`, Math.max(...times), "ms p95");
  }
  await applyRetention(runtime);
  row(`${size}: a retention pass with nothing expired`, await timed(() => applyRetention(runtime)), "ms");
  await runtime.close();
}

export async function history(deliveries: number, { scale }: Options): Promise<void> {
  const size = `${(deliveries * scale) / 1e6}M`;
  await withStage({}, async (full) => {
    await seedHistory(full, deliveries * scale);
    for (const statement of ["VACUUM ANALYZE", "CHECKPOINT"]) await full.sql.query(statement);
    await timeLists(full, size);
    await timeScreens(full, size);
    await withStage({}, async (empty) => {
      const load = { events: 30_000 * scale };
      for (const stage of [empty, full]) await subscribeTen(stage).then(() => deliver(stage, load));
      const [before, after] = await medians(
        [empty, full].map((stage) => async () => (await deliver(stage, load)).delivered),
      );
      row(`${size}: plain throughput`, after, "deliveries/s", percentOf(after, before, "an empty database"));
    });
  });
}
