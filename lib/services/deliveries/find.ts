import type { Tx } from "@/lib/db/client";
import { visibilityOf } from "@/lib/db/sql/visible";
import { readDelivery, type StoredDelivery } from "@/lib/history/deliveries/read";
import type { Context } from "@/lib/runtime/context";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";

/** A delivery that the caller may see. It checks no permission. */
export async function findDelivery(ctx: Context, id: string, tx: Tx = ctx.runtime.db): Promise<StoredDelivery> {
  const delivery = couldBeId(id) && (await readDelivery(tx, visibilityOf(ctx.actor), id));
  if (delivery) return delivery;
  throw new Refusal(
    "webhook_delivery_not_found",
    "No delivery has this id. Check the id and the environment; old deliveries are deleted after the retention period.",
  );
}
