import type { Context } from "@/lib/runtime/context";
import type { Delivery } from "@/lib/schemas/delivery";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { listDeliveries } from "../deliveries/list";
import { listEndpoints } from "./list";

export interface FirstSteps {
  /** Nothing has been sent, and there is one endpoint at most, so a trial event cannot reach a stranger. */
  beginning: boolean;
  endpoint: Endpoint | null;
  delivery: Delivery | null;
}

/** How far an environment has come toward its first delivery. */
export async function getFirstSteps(ctx: Context): Promise<FirstSteps> {
  const [endpoints, deliveries] = await Promise.all([
    listEndpoints(ctx, { limit: 1 }),
    listDeliveries(ctx, { limit: 1 }),
  ]);
  const delivery = deliveries.data[0] ?? null;
  return { beginning: !delivery && !endpoints.nextCursor, endpoint: endpoints.data[0] ?? null, delivery };
}
