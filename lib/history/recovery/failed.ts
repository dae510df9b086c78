import { Prisma, type Tx } from "@/lib/db/client";
import { type IdRange, inRange } from "@/lib/history/paging/id-range";
import { idFloor } from "@/lib/platform/ids";
import { type GroupPosition, type QueuePosition, type WalkedPage, walkGroups, walkQueue } from "./page";

export interface FailureSearch {
  endpointId: string;
  events: IdRange;
  /** An event from before this time may have had deliveries that retention has deleted. */
  wholeSince: number;
}

/**
 * Where part of its history may be gone, an event counts only for its first delivery, and only if it was never resent.
 * Nothing but a resend can end before the first delivery, and so be deleted before it.
 */
function selection({ endpointId, events, wholeSince }: FailureSearch): { columns: Prisma.Sql; wanted: Prisma.Sql } {
  return {
    columns: Prisma.sql`event_id AS "eventId"`,
    wanted: Prisma.sql`${inRange(events, Prisma.sql`event_id`)} AND (
      event_id >= ${idFloor("evt", wholeSince)} OR NOT replayed AND event_id NOT IN (
        SELECT target_id FROM audit_entry WHERE endpoint_id = ${endpointId} AND action = 'event.resent'))`,
  };
}

/** The deliveries that are under the endpoint's cutoff, and so are about to fail. */
export function readCutOff(
  tx: Tx,
  search: FailureSearch,
  seqs: { above: number; upTo: number },
): Promise<WalkedPage<{ eventId: string } & QueuePosition>> {
  return walkQueue(tx, { endpointId: search.endpointId, ...seqs, ...selection(search) });
}

/** The failed deliveries that were created at `createdSince` or later. */
export async function readFailed(
  tx: Tx,
  search: FailureSearch,
  { createdSince, after }: { createdSince: number; after: GroupPosition | null },
): Promise<WalkedPage<{ eventId: string } & GroupPosition>> {
  const where = { endpointId: search.endpointId, status: "failed" };
  const groups = await tx.deliveryGroup.findMany({ where, select: { id: true } });
  return walkGroups(tx, {
    table: "finished_delivery",
    groupIds: groups.map(({ id }) => String(id)),
    range: { from: idFloor("del", createdSince), to: idFloor("del", Number.POSITIVE_INFINITY) },
    after,
    ...selection(search),
  });
}
