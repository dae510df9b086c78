import { Prisma, type Tx } from "@/lib/db/client";
import { type IdRange, inRange } from "@/lib/history/paging/id-range";
import { IS_PENDING } from "@/lib/queue/fragments";
import type { EventSummary } from "./events";
import { type QueuePosition, type WalkedPage, walkQueue } from "./page";

export interface WaitingDelivery extends EventSummary {
  deliveryId: string;
  payloadFormat: string;
}

const WAITING = Prisma.sql`
  id AS "deliveryId", event_id AS "eventId", event_type AS type, payload_size AS size, payload_format AS "payloadFormat"`;

interface Stretch {
  endpointId: string;
  above: number;
  upTo: number;
}

/** The pending deliveries in a stretch of an endpoint's queue whose events are in a range. */
export function readWaiting(
  tx: Tx,
  stretch: Stretch,
  events: IdRange,
): Promise<WalkedPage<WaitingDelivery & QueuePosition>> {
  const wanted = Prisma.sql`${inRange(events, Prisma.sql`event_id`)} AND ${Prisma.raw(IS_PENDING)}`;
  return walkQueue(tx, { ...stretch, columns: WAITING, wanted });
}

/** Those of the deliveries that are pending. */
export function stillWaiting(tx: Tx, deliveryIds: string[]): Promise<WaitingDelivery[]> {
  return tx.$queryRaw`
    SELECT ${WAITING} FROM queued_delivery q WHERE id = ANY (${deliveryIds}::text[]) AND ${Prisma.raw(IS_PENDING)}`;
}

export interface InLine extends QueuePosition {
  deliveryId: string;
  eventId: string;
  replayed: boolean;
}

/** Every unfinished delivery in a stretch of an endpoint's queue, from the back. */
export function readLineBackwards(tx: Tx, stretch: Stretch): Promise<WalkedPage<InLine>> {
  const columns = Prisma.sql`id AS "deliveryId", event_id AS "eventId", replayed`;
  return walkQueue(tx, { ...stretch, backwards: true, columns, wanted: Prisma.sql`true` });
}
