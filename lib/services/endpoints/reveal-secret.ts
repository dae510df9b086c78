import { tenantMayReadUrl } from "@/lib/domain/secrets/tenant-values";
import type { Context } from "@/lib/runtime/context";
import type { RevealedSecret } from "@/lib/schemas/endpoint";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { findEndpoint } from "./find";
import { targetSpec } from "./target";

export async function revealSecret(ctx: Context, id: string): Promise<RevealedSecret> {
  const { db, cipher } = ctx.runtime;
  authorize(ctx, "endpoints.edit");
  const endpoint = await findEndpoint(ctx, id);
  const { url, secrets } = targetSpec(cipher, endpoint);
  const secret = secrets[0]?.value;
  if (!secret) throw new Error(`Endpoint ${id} has no current secret`);
  const record = { action: "endpoint.secret_revealed", tenant: endpoint.tenant, targetId: id, endpointId: id };
  await recordAudit(db, ctx.actor, record);
  return { secret, url: ctx.actor.tenant === null || tenantMayReadUrl(endpoint) ? url : endpoint.url };
}
