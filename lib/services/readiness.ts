import { describeOutage, hasSqlState } from "@/lib/db/errors";
import { recentDiskFull } from "@/lib/db/pool";
import { probeIntake } from "@/lib/queue/intake/probe";
import type { Runtime } from "@/lib/runtime/context";
import { logOutage } from "@/lib/runtime/outage-log";

/** A quota, or another tablespace, can refuse rows while the probe still finds room. */
const DISK_FULL_FOR_MS = 5_000;
const OVER_TEMP_FILE_LIMIT = "53400";

/** Why events cannot be stored now, or null. Anyone may ask, so callers share one query and cannot exhaust the pool. */
export function createReadinessCheck({ pool, log }: Runtime): () => Promise<string | null> {
  async function check(): Promise<string | null> {
    const error =
      recentDiskFull(pool, DISK_FULL_FOR_MS) ??
      (await probeIntake(pool).then(
        () => null,
        (failure: unknown) => failure,
      ));
    if (!error || hasSqlState(error, OVER_TEMP_FILE_LIMIT)) return null;
    logOutage(log, error, "The health check fails");
    return describeOutage(error);
  }

  let running: Promise<string | null> | undefined;
  return () => {
    running ??= check().finally(() => {
      running = undefined;
    });
    return running;
  };
}
