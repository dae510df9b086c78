import { Prisma, type Tx } from "@/lib/db/client";
import type { Visibility } from "@/lib/db/sql/visible";
import {
  type IdSearch,
  newestAmong,
  newestInGroups,
  newestInWindow,
  type PageBounds,
} from "@/lib/history/paging/newest";
import { asksForFailedAttempt, commonConditions, type DeliveryFilter } from "./filter";

/** The ids of the newest finished deliveries that match. */
export async function searchFinished(
  tx: Tx,
  visibility: Visibility,
  filter: DeliveryFilter,
  page: PageBounds,
): Promise<string[]> {
  const { status, eventId } = filter;
  if (status === "pending" || status === "delivering") return [];
  const common = commonConditions(visibility, filter);
  const where = status ? Prisma.sql`${common} AND status = ${status}` : common;
  const search: IdSearch = { table: "finished_delivery", where, ...page };
  if (eventId !== undefined) return newestAmong(tx, search, Prisma.sql`event_id = ${eventId}`);

  const unsuccessful = status === "failed" || status === "canceled" || asksForFailedAttempt(filter);
  const recent = await newestInWindow(tx, search, unsuccessful ? Prisma.sql`status <> 'succeeded'` : undefined);
  return recent ?? newestInGroups(tx, search, "delivery_group");
}
