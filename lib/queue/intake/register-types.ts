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

// As a row comparison, only the unique index can serve it. Given equalities, the planner may take the index on the type
// or the whole table, and read every tenant's group for each call.
const findGroups = statement<readonly TenantType[], { id: number }>(
  (p) => `
  SELECT id FROM ${wantedTypes(p)}, LATERAL (
    SELECT * FROM event_group WHERE (environment, tenant, type) >= (wanted.environment, wanted.tenant, wanted.type)
    ORDER BY environment, tenant, type LIMIT 1
  ) g
  WHERE (g.environment, g.tenant, g.type) = (wanted.environment, wanted.tenant, wanted.type) ORDER BY position`,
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
