"use server";

import { action } from "@/app/_server/action";
import { byIdSchema, selectionSchema } from "@/lib/schemas/history";
import { cancelDelivery } from "@/lib/services/deliveries/cancel";
import { replayDelivery } from "@/lib/services/deliveries/replay";
import { replayEach } from "@/lib/services/deliveries/replay-each";
import { retryDelivery } from "@/lib/services/deliveries/retry";

export const replay = action(byIdSchema, (ctx, { id }, key) => replayDelivery(ctx, id, key));
export const replaySelection = action(selectionSchema, (ctx, { ids }, key) => replayEach(ctx, ids, key));
export const retryNow = action(byIdSchema, (ctx, { id }, key) => retryDelivery(ctx, id, key));
export const cancel = action(byIdSchema, (ctx, { id }, key) => cancelDelivery(ctx, id, key));
