import { type Db, Prisma } from "@/lib/db/client";
import { type Visibility, visibleWith } from "@/lib/db/sql/visible";
import {
  type IdSearch,
  newestInGroups,
  newestInWindow,
  newestWhere,
  type PageBounds,
} from "@/lib/history/paging/newest";
import { snapshot } from "@/lib/history/paging/snapshot";
import type { StoredEvent } from "./read";

/** What a list of events can be narrowed by. */
export interface EventListFilter {
  tenant?: string;
  type?: string;
  reference?: string;
}

/** The newest events that match. */
export function readEventPage(
  db: Db,
  visibility: Visibility,
  { tenant, type, reference }: EventListFilter,
  page: PageBounds,
): Promise<StoredEvent[]> {
  const search: IdSearch = { table: "event", where: visibleWith(visibility, { tenant, type }), ...page };
  return snapshot(db, async (tx) => {
    const ids =
      reference === undefined
        ? ((await newestInWindow(tx, search)) ?? (await newestInGroups(tx, search, "event_group")))
        : await newestWhere(tx, search, Prisma.sql`reference = ${reference}`);
    return tx.event.findMany({ where: { id: { in: ids } }, omit: { data: true }, orderBy: { id: "desc" } });
  });
}
