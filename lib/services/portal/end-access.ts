import type { z } from "zod";
import { revokePasses } from "@/lib/auth/pass";
import { transaction } from "@/lib/db/client";
import type { Context } from "@/lib/runtime/context";
import { portalTenantSchema } from "@/lib/schemas/portal";
import { authorize, writableTenant } from "../access";
import { recordAudit } from "../audit/record";
import { validate } from "../validate";

/** Ends a tenant's open portal sessions and unused links, as when a link went to the wrong person. */
export async function endPortalAccess(
  ctx: Context,
  input: z.input<typeof portalTenantSchema>,
): Promise<{ ended: number }> {
  authorize(ctx, "portal.invite");
  const tenant = writableTenant(ctx.actor, validate(portalTenantSchema, input).tenant);
  return transaction(ctx.runtime.db, async (tx) => {
    const ended = await revokePasses(
      tx,
      { subject: tenant, grant: ctx.actor.environment },
      "portal_link",
      "portal_session",
    );
    await recordAudit(tx, ctx.actor, { action: "portal.access_ended", tenant, details: { ended } });
    return { ended };
  });
}
