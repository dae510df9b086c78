import { queueTransaction } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import type { Recovery } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { endRecovery } from "./end";
import { findRecovery, presentRecovery } from "./find";

/** Stops a recovery from queuing more. What it has queued still goes out, and one that has ended stays as it is. */
export async function cancelRecovery(ctx: Context, id: string): Promise<Recovery> {
  authorize(ctx, "deliveries.send");
  const { endpointId, endpoint } = await findRecovery(ctx, id);
  const recovery = await queueTransaction(ctx.runtime, async (tx) => {
    if (await endRecovery(tx, { id, endpointId }, "canceled")) {
      await recordAudit(tx, ctx.actor, {
        action: "recovery.canceled",
        tenant: endpoint.tenant,
        targetId: id,
        endpointId,
      });
    }
    return presentRecovery(await findRecovery(ctx, id, tx));
  });
  return recovery;
}
