import { setTimeout as sleep } from "node:timers/promises";
import { deliver, subscribeTen } from "./load";
import { medians, type Options, percentOf, row } from "./report";
import { seedEndpoints } from "./seed";
import { openStage, type Stage } from "./stage";
import { cpuSeconds } from "./usage";

const IDLE_SECONDS = 30;

/** The idle ones share the busy ones' tenant, which is the harder case for routing. */
async function stageWith(endpoints: number): Promise<Stage> {
  const stage = await openStage();
  await seedEndpoints(stage, endpoints - 10, "'default'", "'idle.' || n");
  await stage.sql.query("VACUUM ANALYZE");
  await subscribeTen(stage);
  return stage;
}

async function percentOfACore(pids: number[][]): Promise<number[]> {
  const used = (): number[] => pids.map((group) => group.reduce((sum, pid) => sum + cpuSeconds(pid), 0));
  const before = used();
  await sleep(IDLE_SECONDS * 1000);
  return used().map((seconds, i) => (100 * (seconds - before[i])) / IDLE_SECONDS);
}

export async function endpoints({ scale }: Options): Promise<void> {
  const [few, many] = [await stageWith(100), await stageWith(100_000 * scale)];
  const load = { events: 30_000 * scale };
  for (const stage of [few, many]) await deliver(stage, load);
  const [base, figure] = await medians([few, many].map((stage) => async () => (await deliver(stage, load)).accepted));
  row("Publishing with 100,000 endpoints", figure, "events/s", percentOf(figure, base, "the rate with 100"));
  await few.close();

  // By then the lanes are released, and the pool has closed the connections that it no longer needs.
  await sleep(65_000);
  const { rows } = await many.sql.query(
    "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'hookwell'",
  );
  const [server, database] = await percentOfACore([[many.pid], rows.map(({ pid }) => pid)]);
  row("Idle with 100,000 endpoints: the server", server, "% of a core");
  row("Idle with 100,000 endpoints: its PostgreSQL backends", database, "% of a core");
  await many.close();
}
