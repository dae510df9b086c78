"use server";

import { action } from "@/lib/dashboard/action";
import { byIdSchema, selectionSchema } from "@/lib/schemas/history";
import { cancelDelivery } from "@/lib/services/deliveries/cancel";
import { replayDelivery } from "@/lib/services/deliveries/replay";
import { replayEach } from "@/lib/services/deliveries/replay-each";
import { retryDelivery } from "@/lib/services/deliveries/retry";

export const replayDeliveryAction = action(byIdSchema, (ctx, { id }, key) => replayDelivery(ctx, id, key));
export const replayEachAction = action(selectionSchema, (ctx, { ids }, key) => replayEach(ctx, ids, key));
export const retryDeliveryAction = action(byIdSchema, (ctx, { id }, key) => retryDelivery(ctx, id, key));
export const cancelDeliveryAction = action(byIdSchema, (ctx, { id }, key) => cancelDelivery(ctx, id, key));
