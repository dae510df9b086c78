import { tenantMayReadUrl } from "@/lib/domain/tenant-values";
import type { RevealedSecret } from "@/lib/schemas/endpoint";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import type { Context } from "../context";
import { findEndpoint } from "./find";
import { targetSpec } from "./target";

export async function revealSecret(ctx: Context, id: string): Promise<RevealedSecret> {
  const { db, cipher } = ctx.runtime;
  authorize(ctx, "endpoints.edit");
  const endpoint = await findEndpoint(ctx, id);
  const { url, secrets } = targetSpec(cipher, endpoint);
  const secret = secrets[0]?.value;
  if (!secret) throw new Error(`Endpoint ${id} has no current secret`);
  const deed = { action: "endpoint.secret_revealed", tenant: endpoint.tenant, targetId: id, endpointId: id };
  await recordAudit(db, ctx.actor, deed);
  return { secret, url: ctx.actor.tenant === null || tenantMayReadUrl(endpoint) ? url : endpoint.url };
}
