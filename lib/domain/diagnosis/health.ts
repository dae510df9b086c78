import type { Health } from "@/lib/schemas/diagnosis";
import { DAY_MS, HOUR_MS } from "@/lib/schemas/durations";

export const DIAGNOSIS_WINDOW_MS = DAY_MS;

/** How long a failure marks an endpoint that has succeeded since. */
export const DEGRADED_FOR_MS = HOUR_MS;

export interface HealthFacts {
  status: string;
  failingSince: Date | null;
  lastFailureAt: Date | null;
  lastSuccessAt: Date | null;
}

export function healthOf(
  { status, failingSince, lastFailureAt, lastSuccessAt }: HealthFacts,
  now = Date.now(),
): Health {
  const within = (time: Date | null, span: number) => time !== null && now - time.getTime() < span;
  if (status !== "enabled") return "disabled";
  if (failingSince) return "failing";
  if (within(lastFailureAt, DEGRADED_FOR_MS)) return "degraded";
  return within(lastSuccessAt, DIAGNOSIS_WINDOW_MS) ? "healthy" : "idle";
}
