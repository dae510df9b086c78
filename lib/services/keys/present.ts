import type { ApiKey as KeyRow } from "@/lib/db/client";
import type { Environment, Scope } from "@/lib/schemas/actor";
import type { ApiKey } from "@/lib/schemas/key";

export function presentKey(row: KeyRow): ApiKey {
  return {
    id: row.id,
    name: row.name,
    environment: row.environment as Environment,
    tenant: row.tenant,
    scopes: row.scopes as Scope[],
    hint: row.hint,
    createdAt: row.createdAt.toISOString(),
    revokedAt: row.revokedAt?.toISOString() ?? null,
  };
}
