import type { IdRange } from "@/lib/history/paging/id-range";
import { idFloor } from "@/lib/platform/ids";
import type { RecoveryKind } from "@/lib/schemas/recovery";

/** The events published from `since` to `until`, both included. With no `until`, no clock decides where it ends. */
export interface Period {
  since: Date;
  until: Date | null;
}

/** What a recovery was asked for. */
export interface Scope extends Period {
  include: RecoveryKind[];
  eventTypes: string[];
}

/** Ids are made on many machines. A bound that one id or time puts on another is widened by this much. */
export const CLOCK_SLACK_MS = 10 * 60_000;

export function eventRange({ since, until }: Period): IdRange {
  return { from: idFloor("evt", since), to: idFloor("evt", until ? until.getTime() + 1 : Number.POSITIVE_INFINITY) };
}
