import type { Context } from "@/lib/runtime/context";
import type { Delivery } from "@/lib/schemas/delivery";
import { authorize } from "../access";
import { findDelivery } from "./find";
import { presentDelivery } from "./present";

export async function getDelivery(ctx: Context, id: string): Promise<Delivery> {
  authorize(ctx, "deliveries.read");
  return presentDelivery(ctx.actor, await findDelivery(ctx, id));
}
