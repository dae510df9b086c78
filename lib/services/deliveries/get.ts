import type { Delivery } from "@/lib/schemas/delivery";
import { authorize } from "../access";
import type { Context } from "../context";
import { presentDelivery } from "./present";
import { findDelivery } from "./rows";

export async function getDelivery(ctx: Context, id: string): Promise<Delivery> {
  authorize(ctx, "deliveries.read");
  return presentDelivery(ctx.actor, await findDelivery(ctx, id));
}
