// The database's clock is the one that all processes share, so ids, revisions and attempts go by it. A process keeps
// that time with its steady clock, which does not jump when the machine's is set, and corrects it by statements that
// run anyway.

/** For a statement's reply to carry the time. */
export const DATABASE_TIME_SQL = "(extract(epoch FROM statement_timestamp()) * 1000)::float8";

let origin = performance.timeOrigin;

/** Milliseconds since 1970 on the database's clock. Until that has been read, it is the machine's. */
export function databaseNow(): number {
  return Math.floor(origin + performance.now());
}

/**
 * Takes in a time that the database read between `askedAt`, on `performance.now()`'s clock, and now.
 * A clock that agrees stays as it is, so a slow reply does no harm. One that does not takes the earliest time that
 * it can be, because an event stamped ahead would fall outside a range that ends now.
 */
export function noteDatabaseTime(time: number, askedAt: number): void {
  const earliest = time - performance.now();
  if (origin < earliest || origin > time - askedAt) origin = earliest;
}
