import { cutOff } from "@/lib/queue/changes/cutoff";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import { authorize } from "../access";
import { sealHeaders, urlColumns } from "./columns";
import { findEndpoint, lockEndpoint } from "./find";
import { reviseEndpoint } from "./revise";

/** The row stays for the history's sake, without its credentials, and frees its `externalId`. */
export async function deleteEndpoint(ctx: Context, id: string): Promise<void> {
  const { cipher } = ctx.runtime;
  authorize(ctx, "endpoints.edit");
  const found = await findEndpoint(ctx, id);
  await queueTransaction(ctx.runtime, async (tx) => {
    const current = await lockEndpoint(ctx, tx, found);
    const wiped = { ...urlColumns(cipher, current.url), sealedHeaders: sealHeaders(cipher, {}), secrets: [] };
    await reviseEndpoint(tx, ctx.actor, current, { ...wiped, externalId: null, state: "deleted" }, ["deleted"]);
    await cutOff(tx, id);
  });
}
