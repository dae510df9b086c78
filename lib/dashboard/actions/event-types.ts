"use server";

import { action } from "@/lib/dashboard/action";
import { eventTypeNameSchema } from "@/lib/schemas/common";
import { eventTypeInputSchema } from "@/lib/schemas/event";
import { jsonTextSchema } from "@/lib/schemas/history";
import { putEventType } from "@/lib/services/event-types/put";

export const putEventTypeAction = action(
  eventTypeInputSchema.extend({ type: eventTypeNameSchema, example: jsonTextSchema }),
  (ctx, { type, example, ...notes }) => putEventType(ctx, type, { ...notes, example: JSON.parse(example) }),
);
