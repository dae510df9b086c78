import type { Cause } from "@/lib/schemas/attempt";

/** An endpoint's attempts for one event type and one result. */
export interface Total {
  eventType: string;
  /** Null for successes. */
  cause: Cause | null;
  count: number;
  firstAt: Date;
  lastAt: Date;
  sampleDeliveryId: string;
  /** Those that were answered, but near the timeout. */
  slow: { count: number; firstAt: Date; lastAt: Date; longestMs: number } | null;
}

interface Spell {
  count: number;
  firstAt: Date;
  lastAt: Date;
}

/** Adds up a list that is not empty. What cannot be added comes from the latest. */
export function merged<T extends Spell>(spells: T[]): T {
  return spells.reduce((a, b) => ({
    ...(b.lastAt > a.lastAt ? b : a),
    count: a.count + b.count,
    firstAt: new Date(Math.min(+a.firstAt, +b.firstAt)),
  }));
}

/** One total for each cause of failure. */
export function byCause(totals: Total[]): (Total & { cause: Cause })[] {
  const causes = new Set(totals.flatMap(({ cause }) => cause ?? []));
  return [...causes].map((cause) => ({ ...merged(totals.filter((total) => total.cause === cause)), cause }));
}
