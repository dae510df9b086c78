import { visibilityOf } from "@/lib/db/sql/visible";
import { readDeliveryPage } from "@/lib/history/deliveries/page";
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
import { validate } from "../validate";
import { presentDelivery } from "./present";

export async function listDeliveries(ctx: Context, input: DeliveryQuery): Promise<Page<Delivery>> {
  authorize(ctx, "deliveries.read");
  const { webhookId: endpointId, limit, ...query } = validate(deliveryQuerySchema, input);
  if (endpointId !== undefined) authorize(ctx, "endpoints.read");

  const page = { range: idRange("del", query), count: limit + 1 };
  const rows = await readDeliveryPage(ctx.runtime.db, visibilityOf(ctx.actor), { ...query, endpointId }, page);
  return toPage(rows, limit, (row) => presentDelivery(ctx.actor, row));
}

export async function listEndpointDeliveries(
  ctx: Context,
  endpointId: string,
  input: EndpointDeliveryQuery,
): Promise<Page<Delivery>> {
  authorize(ctx, "deliveries.read");
  authorize(ctx, "endpoints.read");
  validate(endpointDeliveryQuerySchema, input);
  await findEndpoint(ctx, endpointId);
  return listDeliveries(ctx, { ...input, webhookId: endpointId });
}
