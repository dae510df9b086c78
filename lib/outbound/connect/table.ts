import type { ConnectionMethod } from "./connector";
import { direct } from "./direct";

/** Of those that apply to an endpoint, the first with an `openSocket` and the first with a `secureContext` are used. */
export const CONNECTORS = {
  direct,
} satisfies Record<string, ConnectionMethod>;
