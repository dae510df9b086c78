import type { Context } from "@/lib/runtime/context";
import type { Recovery } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import { findEndpoint } from "../endpoints/find";
import { presentRecovery } from "./find";

export async function latestRecovery(ctx: Context, webhookId: string): Promise<Recovery | null> {
  authorize(ctx, "deliveries.send");
  const { id: endpointId } = await findEndpoint(ctx, webhookId);
  const row = await ctx.runtime.db.recovery.findFirst({ where: { endpointId }, orderBy: { id: "desc" } });
  return row && presentRecovery(row);
}
