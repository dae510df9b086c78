import { queueTransaction } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import type { Recovery } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { endOperation } from "../operations/row";
import { findRecovery, presentRecovery } from "./find";
import { recoveryOperation } from "./operation";

/** Stops a recovery from queuing more. What it has queued still goes out, and one that has ended stays as it is. */
export async function cancelRecovery(ctx: Context, id: string): Promise<Recovery> {
  authorize(ctx, "deliveries.send");
  const { endpointId, tenant } = await findRecovery(ctx, id);
  return queueTransaction(ctx.runtime, async (tx) => {
    if (await endOperation(tx, recoveryOperation, id, "canceled")) {
      await recordAudit(tx, ctx.actor, { action: "recovery.canceled", tenant, targetId: id, endpointId });
    }
    return presentRecovery(await findRecovery(ctx, id, tx));
  });
}
