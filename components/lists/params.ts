import { parseAsString, parseAsStringLiteral } from "nuqs/server";
import { RANGES, type Range } from "@/lib/schemas/insights";

/** Shared by the pages, which read the URL on the server, and the screens, which write it. */
export const timeParams = {
  range: parseAsStringLiteral(RANGES),
  createdAfter: parseAsString,
  createdBefore: parseAsString,
};

export interface TimeSpan {
  range: Range | null;
  createdAfter: string | null;
  createdBefore: string | null;
}

export const ANY_TIME: TimeSpan = { range: null, createdAfter: null, createdBefore: null };

/** The parameters that are set. */
export function present<Params extends object>(params: Params): { [Name in keyof Params]?: NonNullable<Params[Name]> } {
  const entries = Object.entries(params).filter(([, value]) => value !== null && value !== undefined && value !== "");
  return Object.fromEntries(entries) as ReturnType<typeof present<Params>>;
}
