import type { Db } from "@/lib/db/client";
import type { Visibility } from "@/lib/db/sql/visible";
import type { PageBounds } from "@/lib/history/paging/newest";
import { snapshot } from "@/lib/history/paging/snapshot";
import type { DeliveryFilter } from "./filter";
import { readDeliveries, type StoredDelivery } from "./read";
import { searchFinished } from "./search-finished";
import { searchQueued } from "./search-queued";

/** The newest deliveries that match, from the queue and the history together. */
export function readDeliveryPage(
  db: Db,
  visibility: Visibility,
  filter: DeliveryFilter,
  { range, count }: PageBounds,
): Promise<StoredDelivery[]> {
  return snapshot(db, async (tx) => {
    const finished = await searchFinished(tx, visibility, filter, { range, count });
    // If the history fills the page, nothing older than its last row can be on it.
    const from = finished[count - 1] ?? range.from;
    const queued = await searchQueued(tx, visibility, filter, { range: { ...range, from }, count });
    return readDeliveries(tx, [...finished, ...queued].sort().slice(-count));
  });
}
