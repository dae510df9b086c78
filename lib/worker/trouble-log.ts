import type { Logger } from "pino";
import { isDatabaseAway } from "@/lib/db/errors";

const QUIET_MS = 10_000;

/** Logs a background failure. An outage fails every statement, so it is mentioned only now and then. */
export function createTroubleLog(log: Logger, task: string): (error: unknown) => void {
  let quietUntil = 0;
  return (error) => {
    if (!isDatabaseAway(error)) return log.error({ err: error }, `${task} failed`);
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + QUIET_MS;
    log.warn({ err: error }, `${task} is waiting for the database`);
  };
}
