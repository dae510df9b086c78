import type { Context } from "@/lib/runtime/context";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { authorize } from "../access";
import { findEndpoint } from "./find";
import { presentEndpoint } from "./present";

export async function getEndpoint(ctx: Context, id: string): Promise<Endpoint> {
  authorize(ctx, "endpoints.read");
  return presentEndpoint(ctx.runtime.cipher, await findEndpoint(ctx, id));
}
