import type { z } from "zod";
import { readEndpointsAtEvent } from "@/lib/history/events/endpoints-at";
import type { Context } from "@/lib/runtime/context";
import type { Page } from "@/lib/schemas/common";
import { PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import type { RoutingRow, routingRowsQuerySchema } from "@/lib/schemas/history";
import { explainRouting } from "@/lib/services/diagnosis/routing";
import { listDeliveryRows } from "./delivery-rows";

/** An event's routing, with what is needed to say why: how each endpoint was set up then, and what came of it. */
export async function listRoutingRows(
  ctx: Context,
  { id, cursor }: z.input<typeof routingRowsQuerySchema>,
): Promise<Page<RoutingRow>> {
  const routing = await explainRouting(ctx, id, { cursor });
  const endpointIds = routing.data.map((entry) => entry.webhookId);
  const [deliveries, setups] = await Promise.all([
    listDeliveryRows(ctx, { eventId: id, limit: 100 }),
    readEndpointsAtEvent(ctx.runtime.db, id, endpointIds),
  ]);
  const data = routing.data.flatMap((entry) => {
    const setup = setups.find((endpoint) => endpoint.id === entry.webhookId);
    const latest = deliveries.data.find(({ webhookId }) => webhookId === entry.webhookId) ?? null;
    if (!setup) return [];
    const { url, atTheTime, state } = setup;
    return [{ ...entry, url, atTheTime, status: PUBLIC_STATUS[state].status, latest }];
  });
  return { data, nextCursor: routing.nextCursor };
}
