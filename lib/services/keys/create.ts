import { randomBytes } from "node:crypto";
import { newId } from "@/lib/platform/ids";
import { keyDigest } from "@/lib/platform/key-digest";
import type { Context } from "@/lib/runtime/context";
import { type Actor, can, SCOPE_PERMISSIONS, SYSTEM_TENANT } from "@/lib/schemas/actor";
import { Refusal } from "@/lib/schemas/errors";
import { type ApiKey, type CreatedKey, type CreateKeyInput, createKeySchema } from "@/lib/schemas/key";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { idempotent } from "../idempotency";
import { validate } from "../validate";
import { presentKey } from "./present";

type Reach = Pick<ApiKey, "environment" | "tenant" | "scopes">;

/** What a new key could do that its maker cannot. */
function excess(maker: Actor, { environment, tenant, scopes }: Reach): string | undefined {
  if (environment !== maker.environment) return `environment must be ${maker.environment}`;
  if (maker.tenant !== null && tenant !== maker.tenant) return `tenant must be ${maker.tenant}`;
  const lacking = scopes.filter((scope) => !SCOPE_PERMISSIONS[scope].every((permission) => can(maker, permission)));
  return lacking.length > 0 ? `scopes must leave out ${lacking.join(", ")}` : undefined;
}

export async function createKey(ctx: Context, input: CreateKeyInput, idempotencyKey?: string): Promise<CreatedKey> {
  const { actor } = ctx;
  authorize(ctx, "admin");
  const { name, environment = actor.environment, tenant = actor.tenant, scopes } = validate(createKeySchema, input);
  const reach = { environment, tenant, scopes: [...new Set(scopes)] };

  const fault = actor.kind === "key" && excess(actor, reach);
  if (fault)
    throw new Refusal("insufficient_scope", `A key cannot make one that reaches further than itself: ${fault}.`);
  if (tenant === SYSTEM_TENANT && !scopes.includes("admin")) {
    throw new Refusal("invalid_request", `scopes must include admin for a key in the tenant ${SYSTEM_TENANT}.`);
  }

  // The maker is part of the request, so that a repeat never shows the key to anyone else.
  const request = ["createKey", actor.id, name, reach];
  return idempotent(ctx, { key: idempotencyKey, tenant: tenant ?? "", request }, async (tx) => {
    const key = `hw_${environment}_${randomBytes(24).toString("hex")}`;
    const row = await tx.apiKey.create({
      data: { id: newId("key"), name, ...reach, digest: keyDigest(key), hint: key.slice(-4) },
    });
    const record = { action: "key.created", tenant, targetId: row.id, details: { name, scopes: reach.scopes } };
    await recordAudit(tx, { ...actor, environment }, record);
    return { ...presentKey(row), key };
  });
}
