import { Prisma, type Tx } from "@/lib/db/client";
import { IS_PENDING } from "./fragments";
import { wakeLanes } from "./wake-lanes";

/**
 * Makes those of the deliveries that are pending due now, and counts them. Each keeps the time it was scheduled for,
 * to return to if the extra attempt fails. `background` puts them behind new events.
 */
export async function makeDue(tx: Tx, deliveryIds: readonly string[], background = false): Promise<number> {
  const rows = await tx.$queryRaw<{ endpoint_id: string }[]>`
    UPDATE queued_delivery q SET due_at = least(due_at, now()), background = ${background},
      scheduled_at = CASE WHEN due_at > now() THEN due_at ELSE scheduled_at END
    WHERE id = ANY (${deliveryIds}::text[]) AND ${Prisma.raw(IS_PENDING)}
    RETURNING endpoint_id`;
  await wakeLanes(
    tx,
    rows.map((row) => row.endpoint_id),
  );
  return rows.length;
}
