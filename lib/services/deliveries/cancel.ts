import { cancelPending } from "@/lib/queue/finish";
import type { Delivery } from "@/lib/schemas/delivery";
import { authorize } from "../access";
import type { Context } from "../context";
import { checkIdempotencyKey } from "../idempotency";
import { changeDelivery, notPending } from "./change";
import { findDelivery } from "./rows";

export async function cancelDelivery(ctx: Context, id: string, idempotencyKey?: string): Promise<Delivery> {
  authorize(ctx, "deliveries.cancel");
  checkIdempotencyKey(idempotencyKey);
  const target = await findDelivery(ctx, id);
  return changeDelivery(ctx, { action: "delivery.canceled", target, idempotencyKey }, async (tx) => {
    if (await cancelPending(tx, id)) return id;
    throw notPending((await findDelivery(ctx, id, tx)).status, "canceled");
  });
}
