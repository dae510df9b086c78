import type { Health } from "@/lib/schemas/diagnosis";
import { DAY_MS, HOUR_MS } from "@/lib/schemas/durations";
import type { EndpointState } from "@/lib/schemas/endpoint-state";

export const DIAGNOSIS_WINDOW_MS = DAY_MS;

/** How long a failure marks an endpoint that has succeeded since. */
export const DEGRADED_FOR_MS = HOUR_MS;

export interface HealthFacts {
  state: EndpointState;
  failingSince: Date | null;
  lastFailureAt: Date | null;
  lastSuccessAt: Date | null;
}

export function healthOf({ state, failingSince, lastFailureAt, lastSuccessAt }: HealthFacts, now = Date.now()): Health {
  const within = (time: Date | null, span: number) => time !== null && now - time.getTime() < span;
  if (state !== "enabled") return "disabled";
  if (failingSince) return "failing";
  if (within(lastFailureAt, DEGRADED_FOR_MS)) return "degraded";
  return within(lastSuccessAt, DIAGNOSIS_WINDOW_MS) ? "healthy" : "idle";
}
