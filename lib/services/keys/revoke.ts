import { revokePassesBy } from "@/lib/auth/pass";
import { transaction } from "@/lib/db/client";
import type { Context } from "@/lib/runtime/context";
import type { Environment } from "@/lib/schemas/actor";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { keysManagedBy } from "./managed";

/** The keys that it made go on: making the next key with the last is how one is replaced without a pause. */
export async function revokeKey(ctx: Context, id: string): Promise<void> {
  authorize(ctx, "admin");
  await transaction(ctx.runtime.db, async (tx) => {
    const key = couldBeId(id) && (await tx.apiKey.findFirst({ where: { id, ...keysManagedBy(ctx.actor) } }));
    if (!key) throw new Refusal("not_found", "No API key has this id. Use its id (key_…), not the key itself.");
    const revoked = await tx.apiKey.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
    if (revoked.count === 0) return;
    await revokePassesBy(tx, id);
    const record = { action: "key.revoked", tenant: key.tenant, targetId: id, details: { name: key.name } };
    await recordAudit(tx, { ...ctx.actor, environment: key.environment as Environment }, record);
  });
}
