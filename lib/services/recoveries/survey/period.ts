import type { IdRange } from "@/lib/history/paging/id-range";
import { idFloor } from "@/lib/platform/ids";

/** The events published from `since` to `until`, both included. In milliseconds, and `until` may be infinite. */
export interface Period {
  since: number;
  until: number;
}

/** Ids are made on many machines. A bound that one id or time puts on another is widened by this much. */
export const CLOCK_SLACK_MS = 10 * 60_000;

export function eventRange({ since, until }: Period): IdRange {
  return { from: idFloor("evt", since), to: idFloor("evt", until + 1) };
}
