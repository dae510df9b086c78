import type { z } from "zod";
import type { Context } from "@/lib/runtime/context";
import type { Page } from "@/lib/schemas/common";
import { type EndpointState, PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import type { RoutingRow, routingRowsQuerySchema } from "@/lib/schemas/history";
import { explainRouting } from "@/lib/services/diagnosis/routing";
import { listDeliveryRows } from "./delivery-rows";

type Setup = Pick<RoutingRow, "webhookId" | "url" | "atTheTime"> & { state: EndpointState };

/** An event's routing, with what is needed to say why: how each endpoint was set up then, and what came of it. */
export async function listRoutingRows(
  ctx: Context,
  { id, cursor }: z.input<typeof routingRowsQuerySchema>,
): Promise<Page<RoutingRow>> {
  const routing = await explainRouting(ctx, id, { cursor });
  const [deliveries, setups] = await Promise.all([
    listDeliveryRows(ctx, { eventId: id, limit: 100 }),
    ctx.runtime.db.$queryRaw<Setup[]>`
      SELECT id AS "webhookId", url, state,
        (SELECT json_build_object('eventTypes', event_types, 'filter', filter::text, 'state', state)
         FROM endpoint_revision
         WHERE endpoint_id = endpoint.id AND version <= (SELECT tenant_version FROM event WHERE id = ${id})
         ORDER BY version DESC LIMIT 1) AS "atTheTime"
      FROM endpoint WHERE id = ANY(${routing.data.map((entry) => entry.webhookId)})`,
  ]);
  const data = routing.data.flatMap((entry) => {
    const setup = setups.find(({ webhookId }) => webhookId === entry.webhookId);
    const latest = deliveries.data.find(({ webhookId }) => webhookId === entry.webhookId) ?? null;
    if (!setup) return [];
    const { url, atTheTime, state } = setup;
    return [{ ...entry, url, atTheTime, status: PUBLIC_STATUS[state].status, latest }];
  });
  return { data, nextCursor: routing.nextCursor };
}
