import type { Logger } from "pino";
import { describeOutage, isDiskFull } from "@/lib/db/errors";

const QUIET_MS = 10_000;

const quietUntil = new WeakMap<Logger, Map<string, number>>();

/** An outage fails every statement, so each of its causes is mentioned only now and then. */
export function logOutage(log: Logger, error: unknown, effect: string): void {
  const message = `${effect}. ${describeOutage(error)}`;
  const times = quietUntil.get(log) ?? new Map<string, number>();
  if (performance.now() < (times.get(message) ?? 0)) return;
  quietUntil.set(log, times.set(message, performance.now() + QUIET_MS));
  log[isDiskFull(error) ? "error" : "warn"]({ err: error }, message);
}
