import type { ServiceCall } from "@/lib/dashboard/service-call";
import { endpointReads } from "./endpoints";
import { historyReads } from "./history";
import { settingsReads } from "./settings";

const definitions = { ...endpointReads, ...historyReads, ...settingsReads };

export type ReadName = keyof typeof definitions;
export type ReadInput<Name extends ReadName> = Parameters<(typeof definitions)[Name]>[1];
export type ReadOutput<Name extends ReadName> = Awaited<ReturnType<(typeof definitions)[Name]>>;

/** Everything the dashboard can ask for, by name. */
export const reads = new Map(Object.entries(definitions) as [string, ServiceCall<unknown, unknown>][]);
