import { Prisma } from "@/lib/db/client";
import { idRange } from "@/lib/history/paging/id-range";
import type { Context } from "@/lib/runtime/context";
import { type Page, toPage } from "@/lib/schemas/common";
import {
  type Delivery,
  type DeliveryQuery,
  deliveryQuerySchema,
  type EndpointDeliveryQuery,
  endpointDeliveryQuerySchema,
} from "@/lib/schemas/delivery";
import { authorize } from "../access";
import { findEndpoint } from "../endpoints/find";
import { snapshot } from "../paging/snapshot";
import { validate } from "../validate";
import { presentDelivery } from "./present";
import { readDeliveries } from "./rows";
import { searchHistory } from "./search-history";
import { searchQueue } from "./search-queue";

export async function listDeliveries(ctx: Context, input: DeliveryQuery): Promise<Page<Delivery>> {
  authorize(ctx, "deliveries.read");
  const query = validate(deliveryQuerySchema, input);
  if (query.webhookId !== undefined) authorize(ctx, "endpoints.read");

  const range = idRange("del", query);
  const count = query.limit + 1;
  const rows = await snapshot(ctx.runtime.db, async (tx) => {
    const finished = await searchHistory(tx, ctx.actor, query, { range, count });
    // If the history fills the page, nothing older than its last row can be on it.
    const from = finished[count - 1] ?? range.from;
    const queued = await searchQueue(tx, ctx.actor, query, { range: { ...range, from }, count });
    const ids = [...finished, ...queued].sort().slice(-count);
    return ids.length > 0 ? readDeliveries(tx, Prisma.sql`id = ANY(${ids})`) : [];
  });
  return toPage(rows, query.limit, (row) => presentDelivery(ctx.actor, row));
}

export async function listEndpointDeliveries(
  ctx: Context,
  webhookId: string,
  input: EndpointDeliveryQuery,
): Promise<Page<Delivery>> {
  authorize(ctx, "deliveries.read");
  authorize(ctx, "endpoints.read");
  validate(endpointDeliveryQuerySchema, input);
  await findEndpoint(ctx, webhookId);
  return listDeliveries(ctx, { ...input, webhookId });
}
