import type { Logger } from "pino";
import { isDatabaseAway } from "@/lib/db/errors";
import { logOutage } from "@/lib/runtime/outage-log";

/** Logs a background failure. */
export function createErrorLog(log: Logger, task: string): (error: unknown) => void {
  return (error) => {
    if (isDatabaseAway(error)) logOutage(log, error, `${task} is waiting for the database`);
    else log.error({ err: error }, `${task} failed`);
  };
}
