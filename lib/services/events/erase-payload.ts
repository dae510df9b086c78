import { eraseFromDeliveries } from "@/lib/queue/changes/erase";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { holdOffRetention } from "../retention/apply";
import { findEvent } from "./find";

/** Erases an event's `data` and previews, and cancels the deliveries that wait to send it. The rest of the history stays. */
export async function erasePayload(ctx: Context, id: string): Promise<void> {
  authorize(ctx, "admin");
  const { tenant } = await findEvent(ctx, id);
  await queueTransaction(ctx.runtime, async (tx) => {
    await holdOffRetention(tx);
    // This waits for any replay that holds the event, so the cancelling below sees that delivery too.
    const erased = await tx.event.updateMany({ where: { id, data: { not: null } }, data: { data: null } });
    if (erased.count === 0) return;
    await eraseFromDeliveries(tx, id);
    await recordAudit(tx, ctx.actor, { action: "event.payload_erased", tenant, targetId: id });
  });
}
