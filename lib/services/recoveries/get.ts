import type { Context } from "@/lib/runtime/context";
import type { Recovery } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import { findRecovery, presentRecovery } from "./find";

export async function getRecovery(ctx: Context, id: string): Promise<Recovery> {
  authorize(ctx, "deliveries.send");
  return presentRecovery(await findRecovery(ctx, id));
}
