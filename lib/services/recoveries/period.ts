import { idFloor } from "@/lib/platform/ids";
import type { IdRange } from "../paging/id-range";

/** The events published from `since` to `until`, both included. */
export interface Period {
  since: Date;
  until: Date;
}

/** Ids are made on many machines. A bound that one id or time puts on another is widened by this much. */
export const CLOCK_SLACK_MS = 10 * 60_000;

export function eventRange({ since, until }: Period): IdRange {
  return { from: idFloor("evt", since), to: idFloor("evt", until.getTime() + 1) };
}
