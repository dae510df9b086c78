import type { Context } from "@/lib/runtime/context";
import type { Delivery } from "@/lib/schemas/delivery";
import { Refusal } from "@/lib/schemas/errors";
import { authorize } from "../access";
import { pinEndpoint } from "../endpoints/find";
import { checkIdempotencyKey } from "../idempotency";
import { changeDelivery } from "./change";
import { findDelivery } from "./find";
import { sendAgain } from "./send-again";

/** Queues a new delivery like a failed one, which itself does not change. */
export async function replayDelivery(ctx: Context, id: string, idempotencyKey?: string): Promise<Delivery> {
  authorize(ctx, "deliveries.send");
  checkIdempotencyKey(idempotencyKey);
  const original = await findDelivery(ctx, id);
  const { eventId, endpointId, payloadFormat, status } = original;

  return changeDelivery(ctx, { action: "delivery.replayed", target: original, idempotencyKey }, async (tx) => {
    if (status !== "failed") {
      const cure = status === "pending" ? "To send it sooner, retry it." : "To send the event again, resend it.";
      throw notReplayable(`Only a failed delivery can be replayed, and this one's status is ${status}. ${cure}`);
    }
    const endpoint = await pinEndpoint(tx, endpointId);
    if (!endpoint || endpoint.state === "deleted") {
      throw notReplayable("This delivery's endpoint was deleted. Resend the event to another endpoint.");
    }
    return sendAgain(tx, endpoint, { eventId, payloadFormat, replayOf: id });
  });
}

function notReplayable(message: string): Refusal {
  return new Refusal("webhook_delivery_not_replayable", message);
}
