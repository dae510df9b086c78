import { wakeOverdueLanes } from "@/lib/queue/lanes/wake-overdue";
import { vacuumQueue } from "@/lib/queue/vacuum";
import type { Runtime } from "@/lib/runtime/context";
import { raiseAlerts } from "@/lib/services/alerts/raise";
import { disableFailingEndpoints } from "@/lib/services/endpoints/auto-disable";
import { advanceOperations } from "@/lib/services/operations/advance";
import { applyRetention } from "@/lib/services/retention/apply";

interface UpkeepJob {
  everyMs: number;
  /** Does one bounded step and resolves to true if more is due now. Safe on any number of workers at once. */
  run(runtime: Runtime): Promise<boolean> | Promise<void>;
}

export const UPKEEP_JOBS: UpkeepJob[] = [
  { everyMs: 10_000, run: disableFailingEndpoints },
  { everyMs: 20_000, run: wakeOverdueLanes },
  { everyMs: 3_000, run: vacuumQueue },
  { everyMs: 1_000, run: advanceOperations },
  { everyMs: 5_000, run: raiseAlerts },
  { everyMs: 10_000, run: applyRetention },
];
