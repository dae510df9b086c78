import { setTimeout as sleep } from "node:timers/promises";
import { START_WITHIN_MS } from "@/lib/queue/attempts/job";
import { cancelPending } from "@/lib/queue/changes/finish";
import type { Context } from "@/lib/runtime/context";
import type { Delivery } from "@/lib/schemas/delivery";
import { authorize } from "../access";
import { checkIdempotencyKey } from "../idempotency";
import { changeDelivery, notPending } from "./change";
import { findDelivery } from "./find";

/** Long enough for a worker to start a delivery that it has claimed, or to give it back. */
const CLAIM_PATIENCE_MS = 2 * START_WITHIN_MS;
const POLL_MS = 50;

/** Cancels a delivery unless its attempt has started, which only waiting can tell of one that shows as `delivering`. */
export async function cancelDelivery(ctx: Context, id: string, idempotencyKey?: string): Promise<Delivery> {
  authorize(ctx, "deliveries.cancel");
  checkIdempotencyKey(idempotencyKey);
  const deadline = performance.now() + CLAIM_PATIENCE_MS;
  let target = await findDelivery(ctx, id);
  while (target.status === "delivering" && performance.now() < deadline) {
    await sleep(POLL_MS);
    target = await findDelivery(ctx, id);
  }
  return changeDelivery(ctx, { action: "delivery.canceled", target, idempotencyKey }, async (tx) => {
    if (await cancelPending(tx, [id])) return id;
    throw notPending((await findDelivery(ctx, id, tx)).status, "canceled");
  });
}
