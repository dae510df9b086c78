import { issuerOf } from "@/lib/auth/issuer";
import { linkTo } from "@/lib/auth/link";
import { issuePass } from "@/lib/auth/pass";
import type { Context } from "@/lib/runtime/context";
import { type OneTimeLink, portalTenantSchema } from "@/lib/schemas/portal";
import { authorize, writableTenant } from "../access";
import { recordAudit } from "../audit/record";
import { idempotencyKeyReused, idempotent } from "../idempotency";
import { validate } from "../validate";

/** What a repeat finds. Version 0.1.0 stored no maker. */
type StoredLink = OneTimeLink & { maker?: string };

export async function createPortalLink(ctx: Context, name: string, idempotencyKey?: string): Promise<OneTimeLink> {
  authorize(ctx, "portal.invite");
  const { actor, runtime } = ctx;
  const tenant = writableTenant(actor, validate(portalTenantSchema, { tenant: name }).tenant);
  const issuedBy = issuerOf(runtime.settings, actor);
  const repeatable = { key: idempotencyKey, tenant, request: ["createPortalLink"] };
  const { maker = issuedBy, ...link } = await idempotent<StoredLink>(ctx, repeatable, async (tx) => {
    const pass = await issuePass(tx, "portal_link", { subject: tenant, grant: actor.environment, issuedBy });
    await recordAudit(tx, actor, { action: "portal.link_created", tenant });
    return { ...linkTo(runtime.settings, "/portal", pass), maker: issuedBy };
  });
  // A link ends with its maker, so a repeat must not give it to anyone else.
  if (maker !== issuedBy) throw idempotencyKeyReused();
  return link;
}
