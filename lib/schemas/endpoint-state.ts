import type { Endpoint } from "./endpoint";

/**
 * | State | New events | Waiting deliveries |
 * |---|---|---|
 * | `enabled` | Get a delivery | Are sent |
 * | `paused`, by a person | Get none | Wait |
 * | `auto_disabled`, for failing | Get none | End as `failed` |
 * | `deleted` | Get none | End as `canceled` |
 */
export type EndpointState = LiveState | "deleted";
export type LiveState = "enabled" | "paused" | "auto_disabled";

/** How the API says a state. */
export const PUBLIC_STATUS = {
  enabled: { status: "enabled", disabledReason: null },
  paused: { status: "disabled", disabledReason: "manual" },
  auto_disabled: { status: "disabled", disabledReason: "auto" },
  deleted: { status: "deleted", disabledReason: null },
} as const satisfies Record<EndpointState, { status: string; disabledReason: Endpoint["disabledReason"] }>;

/** The state that a caller asks for with a `status`. */
export const STATE_ASKED_BY = { enabled: "enabled", disabled: "paused" } as const satisfies Record<
  Endpoint["status"],
  EndpointState
>;
