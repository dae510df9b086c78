import { rouseLanes } from "@/lib/queue/rouse";
import { vacuumQueue } from "@/lib/queue/vacuum";
import type { Runtime } from "@/lib/services/context";
import { disableFailingEndpoints } from "@/lib/services/endpoints/auto-disable";
import { UPKEEP_JOBS, type UpkeepJob } from "./upkeep/jobs";

function inOneStep(name: string, everyMs: number, run: (runtime: Runtime) => Promise<void>): UpkeepJob {
  return { name, everyMs, run: (runtime) => run(runtime).then(() => false) };
}

export const CHORES: UpkeepJob[] = [
  inOneStep("auto-disable", 10_000, disableFailingEndpoints),
  inOneStep("rouse", 20_000, ({ pool }) => rouseLanes(pool)),
  inOneStep("vacuum", 3_000, ({ pool }) => vacuumQueue(pool)),
  ...UPKEEP_JOBS,
];
