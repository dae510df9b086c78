/** The events published from `since` to `until`, both included. */
export interface Period {
  since: Date;
  until: Date;
}

/** Ids are made on many machines. A bound that one id or time puts on another is widened by this much. */
export const CLOCK_SLACK_MS = 10 * 60_000;
