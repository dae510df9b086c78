import { Prisma, type Tx } from "@/lib/db/client";
import { visibleWith } from "@/lib/db/sql/visible";
import { newestAmong, newestInWindow, newestWhere, type Search } from "@/lib/history/paging/newest";
import { IS_PENDING } from "@/lib/queue/fragments";
import type { Actor } from "@/lib/schemas/actor";
import type { DeliveryFilter } from "@/lib/schemas/delivery";
import { asksForFailedAttempt, commonConditions } from "./search-history";

const FEW_ROWS = 5_000;

/**
 * The queue has no index for lists, because each one would slow every delivery. These are ways to reach a superset
 * of the matches through the indexes that it does have, one result row for each step of work.
 */
function shortcuts(actor: Actor, filter: DeliveryFilter): Prisma.Sql[] {
  const { status, tenant, webhookId, eventType, cause, responseStatus } = filter;
  // A range, because the planner judges `=` by the biggest backlog and would scan the table for each endpoint.
  const ofEndpoint = Prisma.sql`queued_delivery.endpoint_id BETWEEN endpoint.id AND endpoint.id`;
  const endpoints = Prisma.sql`(SELECT id FROM endpoint WHERE ${visibleWith(actor, { tenant, id: webhookId })}) endpoint`;
  const ways: Prisma.Sql[] = [];
  if (status === "delivering") {
    ways.push(Prisma.sql`
      SELECT claimed.id FROM lane JOIN ${endpoints} ON endpoint.id = lane.endpoint_id,
        LATERAL (
          SELECT id FROM queued_delivery
          WHERE ${ofEndpoint} AND background IN (false, true) AND due_at <= now() AND claim = lease OFFSET 0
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
    SELECT queued.id FROM ${endpoints}, LATERAL (SELECT id FROM queued_delivery WHERE ${ofEndpoint} OFFSET 0) queued`);
  if (eventType !== undefined) {
    ways.push(Prisma.sql`
      SELECT queued.id FROM event_group
      CROSS JOIN LATERAL (SELECT id FROM event WHERE group_id BETWEEN event_group.id AND event_group.id OFFSET 0) event
      LEFT JOIN LATERAL (SELECT id FROM queued_delivery WHERE event_id = event.id OFFSET 0) queued ON true
      WHERE ${visibleWith(actor, { tenant, type: eventType })}`);
  }
  return ways;
}

/** The ids of the newest unfinished deliveries that match. */
export async function searchQueue(
  tx: Tx,
  actor: Actor,
  filter: DeliveryFilter,
  page: Pick<Search, "range" | "count">,
): Promise<string[]> {
  const { status, eventId, responseStatus } = filter;
  if (status !== undefined && status !== "pending" && status !== "delivering") return [];
  // A 2xx finishes a delivery.
  if (responseStatus !== undefined && Math.floor(responseStatus / 100) === 2) return [];
  const common = commonConditions(actor, filter);
  const where = status ? Prisma.sql`${common} AND (${Prisma.raw(IS_PENDING)}) = ${status === "pending"}` : common;
  const search: Search = { table: "queued_delivery", where, ...page };
  if (eventId !== undefined) return newestAmong(tx, search, Prisma.sql`event_id = ${eventId}`);

  const recent = await newestInWindow(tx, search);
  if (recent) return recent;
  for (const shortcut of shortcuts(actor, filter)) {
    const [{ ids, steps }] = await tx.$queryRaw<[{ ids: string[] | null; steps: number }]>`
      SELECT count(*)::int AS steps, CASE WHEN count(*) < ${FEW_ROWS} THEN array_remove(array_agg(id), NULL) END AS ids
      FROM (${shortcut} LIMIT ${FEW_ROWS}) reached`;
    if (steps < FEW_ROWS) return ids ? newestAmong(tx, search, Prisma.sql`id = ANY(${ids})`) : [];
  }
  return newestWhere(tx, search, Prisma.sql`true`);
}
