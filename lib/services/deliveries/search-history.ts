import { Prisma, type Tx } from "@/lib/db/client";
import { visibleWith } from "@/lib/db/sql/visible";
import { newestAmong, newestInGroups, newestInWindow, type Search } from "@/lib/history/paging/newest";
import type { Actor } from "@/lib/schemas/actor";
import type { DeliveryFilter } from "@/lib/schemas/delivery";

/** The filters that mean the same on the queue, the history and the history's groups. */
export function commonConditions(actor: Actor, filter: DeliveryFilter): Prisma.Sql {
  return visibleWith(actor, {
    tenant: filter.tenant,
    endpoint_id: filter.webhookId,
    event_type: filter.eventType,
    cause: filter.cause,
    response_status: filter.responseStatus,
  });
}

/** Whether only deliveries whose latest attempt failed can match. */
export function asksForFailedAttempt({ cause, responseStatus = 200 }: DeliveryFilter): boolean {
  return cause !== undefined || responseStatus < 200 || responseStatus > 299;
}

/** The ids of the newest finished deliveries that match. */
export async function searchHistory(
  tx: Tx,
  actor: Actor,
  filter: DeliveryFilter,
  page: Pick<Search, "range" | "count">,
): Promise<string[]> {
  const { status, eventId } = filter;
  if (status === "pending" || status === "delivering") return [];
  const common = commonConditions(actor, filter);
  const where = status ? Prisma.sql`${common} AND status = ${status}` : common;
  const search: Search = { table: "finished_delivery", where, ...page };
  if (eventId !== undefined) return newestAmong(tx, search, Prisma.sql`event_id = ${eventId}`);

  const unsuccessful = status === "failed" || status === "canceled" || asksForFailedAttempt(filter);
  const recent = await newestInWindow(tx, search, unsuccessful ? Prisma.sql`status <> 'succeeded'` : undefined);
  return recent ?? newestInGroups(tx, search, "delivery_group");
}
