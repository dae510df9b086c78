import type { Context } from "@/lib/runtime/context";
import type { Page } from "@/lib/schemas/common";
import type { Delivery } from "@/lib/schemas/delivery";
import { type DeliveryRow, type DeliveryRowsQuery, withoutRange } from "@/lib/schemas/history";
import { authorize } from "@/lib/services/access";
import { getDelivery } from "@/lib/services/deliveries/get";
import { listDeliveries } from "@/lib/services/deliveries/list";

async function toRows(ctx: Context, deliveries: Delivery[]): Promise<DeliveryRow[]> {
  authorize(ctx, "endpoints.read");
  const endpoints = await ctx.runtime.db.endpoint.findMany({
    where: { id: { in: [...new Set(deliveries.flatMap((delivery) => delivery.webhookId ?? []))] } },
    select: { id: true, url: true },
  });
  return deliveries.map(({ attempts, ...delivery }) => ({
    ...delivery,
    url: endpoints.find(({ id }) => id === delivery.webhookId)?.url ?? null,
    error: attempts.at(-1)?.error ?? null,
    durationMs: attempts.at(-1)?.durationMs ?? null,
  }));
}

export async function listDeliveryRows(ctx: Context, query: DeliveryRowsQuery): Promise<Page<DeliveryRow>> {
  const { data, nextCursor } = await listDeliveries(ctx, withoutRange(query));
  return { data: await toRows(ctx, data), nextCursor };
}

/** For rows that are being held still on a screen, and may no longer be on the page that they came from. */
export async function refreshDeliveryRows(ctx: Context, { ids }: { ids: string[] }): Promise<DeliveryRow[]> {
  const deliveries: Delivery[] = [];
  // One at a time, so that a screen never takes more than one connection from the pool.
  for (const id of ids) deliveries.push(await getDelivery(ctx, id));
  return toRows(ctx, deliveries);
}
