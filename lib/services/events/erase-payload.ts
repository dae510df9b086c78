import { eraseEvent } from "@/lib/queue/changes/erase";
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
    if (!(await eraseEvent(tx, id))) return;
    await recordAudit(tx, ctx.actor, { action: "event.payload_erased", tenant, targetId: id });
  });
}
