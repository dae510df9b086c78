import type { Context } from "@/lib/runtime/context";
import { isRefusal } from "@/lib/schemas/errors";
import { authorize } from "../access";
import { replayDelivery } from "./replay";

interface Replays {
  queued: number;
  /** How many of those keep a payload format that their endpoint no longer has. */
  inEarlierFormat: number;
  refused: { id: string; reason: string }[];
}

/** Replays what can be replayed, oldest first, and says why the rest cannot. */
export async function replayEach(ctx: Context, ids: string[], idempotencyKey?: string): Promise<Replays> {
  authorize(ctx, "deliveries.send");
  const result: Replays = { queued: 0, inEarlierFormat: 0, refused: [] };
  for (const id of new Set(ids.toSorted())) {
    try {
      const { webhookId: endpointId, payloadFormat } = await replayDelivery(
        ctx,
        id,
        idempotencyKey && `${idempotencyKey}:${id}`,
      );
      result.queued++;
      const changed = { id: endpointId, payloadFormat: { not: payloadFormat } };
      if (endpointId) result.inEarlierFormat += await ctx.runtime.db.endpoint.count({ where: changed });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      result.refused.push({ id, reason: error.message });
    }
  }
  return result;
}
