import { Prisma, type Tx } from "@/lib/db/client";
import { type Visibility, visibleWith } from "@/lib/db/sql/visible";
import { type IdSearch, newestAmong, newestInWindow, newestWhere, type PageBounds } from "@/lib/history/paging/newest";
import { IS_PENDING } from "@/lib/queue/fragments";
import { equalByRange, PLANNED_ALONE } from "@/lib/queue/reads/planner";
import { asksForFailedAttempt, commonConditions, type DeliveryFilter } from "./filter";

const FEW_ROWS = 5_000;

/**
 * The queue has no index for lists, because each one would slow every delivery. These are ways to reach a superset
 * of the matches through the indexes that it does have, one result row for each step of work.
 */
function shortcuts(visibility: Visibility, filter: DeliveryFilter): Prisma.Sql[] {
  const { status, tenant, endpointId, eventType, cause, responseStatus } = filter;
  const ofEndpoint = equalByRange("queued_delivery.endpoint_id", Prisma.sql`endpoint.id`);
  const endpoints = Prisma.sql`(SELECT id FROM endpoint WHERE ${visibleWith(visibility, { tenant, id: endpointId })}) endpoint`;
  const ways: Prisma.Sql[] = [];
  if (status === "delivering") {
    ways.push(Prisma.sql`
      SELECT claimed.id FROM lane JOIN ${endpoints} ON endpoint.id = lane.endpoint_id,
        LATERAL (
          SELECT id FROM queued_delivery
          WHERE ${ofEndpoint} AND background IN (false, true) AND due_at <= now() AND claim = lease ${PLANNED_ALONE}
        ) claimed
      WHERE worker_id IS NOT NULL`);
  }
  if (asksForFailedAttempt(filter)) {
    ways.push(Prisma.sql`
      SELECT id FROM queued_delivery WHERE cause IS NOT NULL
        ${cause ? Prisma.sql`AND cause = ${cause}` : Prisma.empty}
        ${responseStatus ? Prisma.sql`AND response_status = ${responseStatus}` : Prisma.empty}`);
  }
  ways.push(Prisma.sql`
    SELECT queued.id FROM ${endpoints},
      LATERAL (SELECT id FROM queued_delivery WHERE ${ofEndpoint} ${PLANNED_ALONE}) queued`);
  if (eventType !== undefined) {
    ways.push(Prisma.sql`
      SELECT queued.id FROM event_group
      CROSS JOIN LATERAL (
        SELECT id FROM event WHERE ${equalByRange("group_id", Prisma.sql`event_group.id`)} ${PLANNED_ALONE}
      ) event
      LEFT JOIN LATERAL (SELECT id FROM queued_delivery WHERE event_id = event.id ${PLANNED_ALONE}) queued ON true
      WHERE ${visibleWith(visibility, { tenant, type: eventType })}`);
  }
  return ways;
}

/** The ids of the newest unfinished deliveries that match. */
export async function searchQueued(
  tx: Tx,
  visibility: Visibility,
  filter: DeliveryFilter,
  page: PageBounds,
): Promise<string[]> {
  const { status, eventId, responseStatus } = filter;
  if (status !== undefined && status !== "pending" && status !== "delivering") return [];
  // A 2xx finishes a delivery.
  if (responseStatus !== undefined && Math.floor(responseStatus / 100) === 2) return [];
  const common = commonConditions(visibility, filter);
  const where = status ? Prisma.sql`${common} AND (${Prisma.raw(IS_PENDING)}) = ${status === "pending"}` : common;
  const search: IdSearch = { table: "queued_delivery", where, ...page };
  if (eventId !== undefined) return newestAmong(tx, search, Prisma.sql`event_id = ${eventId}`);

  const recent = await newestInWindow(tx, search);
  if (recent) return recent;
  for (const shortcut of shortcuts(visibility, filter)) {
    const [{ ids, steps }] = await tx.$queryRaw<[{ ids: string[] | null; steps: number }]>`
      SELECT count(*)::int AS steps, CASE WHEN count(*) < ${FEW_ROWS} THEN array_remove(array_agg(id), NULL) END AS ids
      FROM (${shortcut} LIMIT ${FEW_ROWS}) reached`;
    if (steps < FEW_ROWS) return ids ? newestAmong(tx, search, Prisma.sql`id = ANY(${ids})`) : [];
  }
  return newestWhere(tx, search, Prisma.sql`true`);
}
