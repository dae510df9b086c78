import { raiseAlerts } from "@/lib/services/alerts/raise";
import type { Runtime } from "@/lib/services/context";
import { advanceRecoveries } from "@/lib/services/recoveries/advance";
import { applyRetention } from "@/lib/services/retention/apply";

export interface UpkeepJob {
  name: string;
  everyMs: number;
  /** Does one bounded step and says whether more is due now. Safe on any number of workers at once. */
  run(runtime: Runtime): Promise<boolean>;
}

export const UPKEEP_JOBS: UpkeepJob[] = [
  { name: "recoveries", everyMs: 1_000, run: advanceRecoveries },
  { name: "alerts", everyMs: 5_000, run: raiseAlerts },
  { name: "retention", everyMs: 10_000, run: applyRetention },
];
