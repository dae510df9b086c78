import type { Recovery } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import type { Context } from "../context";
import { findRecovery, presentRecovery } from "./find";

export async function getRecovery(ctx: Context, id: string): Promise<Recovery> {
  authorize(ctx, "deliveries.send");
  return presentRecovery(await findRecovery(ctx, id));
}
