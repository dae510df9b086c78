import { Prisma } from "@/lib/db/client";
import { IS_PENDING } from "@/lib/queue/fragments";
import { type QueueTx, wakeLanes } from "@/lib/queue/transaction";

/**
 * Makes those of an endpoint's deliveries that are pending due now, and counts them. Each takes the endpoint's current
 * format, unless it is a replay, and keeps the time it was scheduled for, to return to if the extra attempt fails.
 * `background` puts them behind new events.
 */
export async function makeDue(
  tx: QueueTx,
  endpointId: string,
  deliveryIds: readonly string[],
  background = false,
): Promise<number> {
  if (deliveryIds.length === 0) return 0;
  const count = await tx.$executeRaw`
    UPDATE queued_delivery q SET due_at = least(due_at, now()), background = ${background},
      scheduled_at = CASE WHEN due_at > now() THEN due_at ELSE scheduled_at END,
      payload_format = CASE WHEN keeps_format THEN payload_format ELSE e.format END
    FROM (SELECT payload_format AS format FROM endpoint WHERE id = ${endpointId}) e
    WHERE id = ANY (${deliveryIds}::text[]) AND ${Prisma.raw(IS_PENDING)}`;
  if (count > 0) await wakeLanes(tx, [endpointId]);
  return count;
}
