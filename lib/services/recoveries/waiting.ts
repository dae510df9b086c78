import { Prisma, type Tx } from "@/lib/db/client";
import { IS_PENDING } from "@/lib/queue/fragments";
import type { StoredEvent } from "./subscription";

export interface Waiting extends StoredEvent {
  deliveryId: string;
}

/** The pending deliveries `q` that match `where`. */
export function findWaiting(tx: Tx, where: Prisma.Sql): Promise<Waiting[]> {
  return tx.$queryRaw<Waiting[]>`
    SELECT id AS "deliveryId", event_id AS "eventId", event_type AS type, payload_size AS size FROM queued_delivery q
    WHERE ${where} AND ${Prisma.raw(IS_PENDING)}`;
}
