import { makeDue } from "@/lib/queue/changes/make-due";
import type { Context } from "@/lib/runtime/context";
import type { Delivery } from "@/lib/schemas/delivery";
import { authorize } from "../access";
import { checkIdempotencyKey } from "../idempotency";
import { changeDelivery, notPending } from "./change";
import { findDelivery } from "./find";

/** Makes a pending delivery due now. A pause, a hold or the endpoint's order may still keep it waiting. */
export async function retryDelivery(ctx: Context, id: string, idempotencyKey?: string): Promise<Delivery> {
  authorize(ctx, "deliveries.send");
  checkIdempotencyKey(idempotencyKey);
  const target = await findDelivery(ctx, id);
  return changeDelivery(ctx, { action: "delivery.retried", target, idempotencyKey }, async (tx) => {
    if (await makeDue(tx, target.endpointId, [id])) return id;
    throw notPending((await findDelivery(ctx, id, tx)).status, "retried");
  });
}
