"use server";

import { action } from "@/lib/dashboard/action";
import { resendInputSchema } from "@/lib/schemas/event";
import { byIdSchema, testEventSchema } from "@/lib/schemas/history";
import { erasePayload } from "@/lib/services/events/erase-payload";
import { publishEvent } from "@/lib/services/events/publish";
import { resendEvent } from "@/lib/services/events/resend";

export const resendEventAction = action(byIdSchema.extend(resendInputSchema.shape), (ctx, { id, webhookId }, key) =>
  resendEvent(ctx, id, { webhookId }, key),
);

export const erasePayloadAction = action(byIdSchema, (ctx, { id }) => erasePayload(ctx, id));

/** `data` has been checked to be one whole JSON value, so it cannot reach outside its place in the body. */
export const publishEventAction = action(testEventSchema, (ctx, { data, ...fields }, key) =>
  publishEvent(ctx, Buffer.from(`${JSON.stringify(fields).slice(0, -1)},"data":${data}}`), key),
);
