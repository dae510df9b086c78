import { setTimeout as sleep } from "node:timers/promises";
import { deliver, subscribeTen } from "./load";
import { medians, type Options, percentOf, row } from "./report";
import { seedEndpoints } from "./seed";
import { type Stage, withStage } from "./stage";
import { cpuSeconds, parentOf } from "./usage";

const IDLE_SECONDS = 30;

/** The idle ones share the busy ones' tenant, which is the harder case for routing. */
function withEndpoints(endpoints: number, work: (stage: Stage) => Promise<void>): Promise<void> {
  return withStage({}, async (stage) => {
    await seedEndpoints(stage, endpoints - 10, "'default'", "'idle.' || n");
    await stage.sql.query("VACUUM ANALYZE");
    await subscribeTen(stage);
    await work(stage);
  });
}

async function timeIdling(stage: Stage): Promise<void> {
  // By then the lanes are released, and what the load left has been vacuumed.
  await sleep(65_000);
  const { rows } = await stage.sql.query("SELECT pg_backend_pid() AS pid");
  const pids = [stage.pid, parentOf(rows[0].pid)];
  const before = pids.map(cpuSeconds);
  await sleep(IDLE_SECONDS * 1000);
  const [server, database] = pids.map((pid, i) => (100 * (cpuSeconds(pid) - before[i])) / IDLE_SECONDS);
  row("Idle with 100,000 endpoints: the server", server, "% of a core");
  row("Idle with 100,000 endpoints: PostgreSQL", database, "% of a core");
}

export function endpoints({ scale }: Options): Promise<void> {
  const load = { events: 30_000 * scale };
  return withEndpoints(100_000 * scale, async (many) => {
    await withEndpoints(100, async (few) => {
      for (const stage of [few, many]) await deliver(stage, load);
      const [base, figure] = await medians(
        [few, many].map((stage) => async () => (await deliver(stage, load)).accepted),
      );
      row("Publishing with 100,000 endpoints", figure, "events/s", percentOf(figure, base, "the rate with 100"));
    });
    await timeIdling(many);
  });
}
