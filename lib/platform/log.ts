import { type Logger, pino } from "pino";
import type { Settings } from "./settings";

/** One JSON object a line, on standard output. */
export function createLog(level: Settings["logLevel"]): Logger {
  return pino({
    level,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { err: describeError },
  });
}

/** Picks what is safe: a database error's other fields quote the failing row, which may be a payload or a secret. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  return {
    type: error.name,
    message: error.message,
    code: "code" in error ? error.code : undefined,
    stack: error.stack,
  };
}
