import { issuerOf } from "@/lib/auth/issuer";
import { linkTo } from "@/lib/auth/link";
import { issuePass } from "@/lib/auth/pass";
import { type OneTimeLink, portalTenantSchema } from "@/lib/schemas/portal";
import { authorize, writableTenant } from "../access";
import { recordAudit } from "../audit/record";
import type { Context } from "../context";
import { idempotent } from "../idempotency";
import { validate } from "../validate";

export async function createPortalLink(ctx: Context, name: string, idempotencyKey?: string): Promise<OneTimeLink> {
  authorize(ctx, "portal.invite");
  const { actor, runtime } = ctx;
  const tenant = writableTenant(actor, validate(portalTenantSchema, { tenant: name }).tenant);
  const issuedBy = issuerOf(runtime.settings, actor);
  // A link ends with its maker, so a repeat must not give it to anyone else.
  return idempotent(ctx, { key: idempotencyKey, tenant, request: ["createPortalLink", issuedBy] }, async (tx) => {
    const pass = await issuePass(tx, "portal_link", { subject: tenant, grant: actor.environment, issuedBy });
    await recordAudit(tx, actor, { action: "portal.link_created", tenant });
    return linkTo(runtime.settings, "/portal", pass);
  });
}
