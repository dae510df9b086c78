import type { Context } from "@/lib/runtime/context";
import type { Recovery } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import { findEndpoint } from "../endpoints/find";
import { presentRecovery } from "./find";

export async function latestRecovery(ctx: Context, endpointId: string): Promise<Recovery | null> {
  authorize(ctx, "deliveries.send");
  await findEndpoint(ctx, endpointId);
  const row = await ctx.runtime.db.operation.findFirst({
    where: { kind: "recovery", endpointId },
    orderBy: { id: "desc" },
  });
  return row && presentRecovery(row);
}
