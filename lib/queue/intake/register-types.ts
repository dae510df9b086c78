import type { Pool } from "pg";
import { insertSelect, sameNames } from "@/lib/db/sql/columns";
import type { StatementParameters } from "@/lib/db/sql/parameters";
import { statement } from "@/lib/db/sql/statement";

interface TenantType {
  environment: string;
  tenant: string;
  type: string;
}

function wantedTypes(p: StatementParameters<readonly TenantType[]>): string {
  return p.table("wanted", (types) => types, {
    environment: ["text", (t) => t.environment],
    tenant: ["text", (t) => t.tenant],
    type: ["text", (t) => t.type],
  }).from;
}

const findGroups = statement<readonly TenantType[], { id: number }>(
  (p) => `SELECT id FROM ${wantedTypes(p)} JOIN event_group USING (environment, tenant, type) ORDER BY position`,
);

// Sorted, so that two processes adding the same types cannot deadlock.
const addGroups = statement<readonly TenantType[]>(
  (p) => `
  WITH types AS (SELECT DISTINCT environment, tenant, type FROM ${wantedTypes(p)}),
  catalogued AS (
    ${insertSelect("event_type", sameNames("environment", "type"))} FROM types ORDER BY 1, 2 ON CONFLICT DO NOTHING
  )
  ${insertSelect("event_group", sameNames("environment", "tenant", "type"))} FROM types
  ORDER BY 1, 2, 3 ON CONFLICT DO NOTHING`,
);

/** Adds types to the catalogue and to their tenants' event groups. Returns each one's group id, in order. */
export async function registerTypes(pool: Pool, types: readonly TenantType[]): Promise<number[]> {
  let groups = await findGroups(pool, types);
  if (groups.length < types.length) {
    await addGroups(pool, types);
    groups = await findGroups(pool, types);
  }
  return groups.map(({ id }) => id);
}
