import type { Context } from "@/lib/runtime/context";
import type { Delivery } from "@/lib/schemas/delivery";
import { Refusal } from "@/lib/schemas/errors";
import { type ResendInput, resendInputSchema } from "@/lib/schemas/event";
import { authorize } from "../access";
import { changeDelivery } from "../deliveries/change";
import { sendAgain } from "../deliveries/send-again";
import { findEndpoint, pinEndpoint } from "../endpoints/find";
import { checkIdempotencyKey } from "../idempotency";
import { validate } from "../validate";
import { findEvent } from "./find";

/** Queues a new delivery of an event, whatever the endpoint subscribes to and whatever became of earlier ones. */
export async function resendEvent(
  ctx: Context,
  id: string,
  input: ResendInput,
  idempotencyKey?: string,
): Promise<Delivery> {
  authorize(ctx, "deliveries.send");
  checkIdempotencyKey(idempotencyKey);
  const { webhookId: endpointId } = validate(resendInputSchema, input);
  const event = await findEvent(ctx, id);

  return changeDelivery(ctx, { action: "event.resent", target: event, input, idempotencyKey }, async (tx) => {
    await pinEndpoint(tx, endpointId);
    const endpoint = await findEndpoint(ctx, endpointId, tx);
    if (endpoint.tenant !== event.tenant) {
      throw new Refusal("webhook_not_found", `webhookId must be an endpoint of the event's tenant, ${event.tenant}.`);
    }
    return sendAgain(tx, endpoint, { eventId: id, payloadFormat: endpoint.payloadFormat, replayOf: null });
  });
}
