import type { Context } from "@/lib/runtime/context";
import type { Delivery } from "@/lib/schemas/delivery";
import { authorize } from "../access";
import { presentDelivery } from "./present";
import { findDelivery } from "./rows";

export async function getDelivery(ctx: Context, id: string): Promise<Delivery> {
  authorize(ctx, "deliveries.read");
  return presentDelivery(ctx.actor, await findDelivery(ctx, id));
}
