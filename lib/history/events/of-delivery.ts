import type { Tx } from "@/lib/db/client";
import type { OutgoingEvent } from "@/lib/domain/payload/format";
import { idTime } from "@/lib/platform/ids";

/** A delivery's event, if its payload is still kept and no larger than `maxBytes`. */
export async function readEventOfDelivery(db: Tx, deliveryId: string, maxBytes: number): Promise<OutgoingEvent | null> {
  const [event] = await db.$queryRaw<{ id: string; type: string; tenant: string; data: Uint8Array }[]>`
    SELECT id, type, tenant, data FROM event
    WHERE octet_length(data) <= ${maxBytes} AND id = (
      SELECT event_id FROM queued_delivery WHERE id = ${deliveryId}
      UNION
      SELECT event_id FROM finished_delivery WHERE id = ${deliveryId}
    )`;
  return event ? { ...event, createdAt: idTime(event.id), data: Buffer.from(event.data) } : null;
}
