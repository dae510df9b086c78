import type { Pool } from "pg";
import { runStatement } from "@/lib/db/sql/run-statement";

interface TenantType {
  environment: string;
  tenant: string;
  type: string;
}

const FIND = `
  SELECT g.id FROM json_to_recordset($1::json) AS w (environment text, tenant text, type text, position int)
  JOIN event_group g USING (environment, tenant, type) ORDER BY position`;

// Sorted, so that two processes adding the same types cannot deadlock.
const ADD = `
  WITH wanted AS (SELECT DISTINCT * FROM json_to_recordset($1::json) AS w (environment text, tenant text, type text)),
  catalogued AS (
    INSERT INTO event_type (environment, type) SELECT environment, type FROM wanted ORDER BY 1, 2 ON CONFLICT DO NOTHING
  )
  INSERT INTO event_group (environment, tenant, type) SELECT * FROM wanted ORDER BY 1, 2, 3 ON CONFLICT DO NOTHING`;

/** Adds types to the catalogue and to their tenants' event groups. Returns each one's group id, in order. */
export async function registerTypes(pool: Pool, types: readonly TenantType[]): Promise<number[]> {
  const wanted = [JSON.stringify(types.map((type, position) => ({ ...type, position })))];
  let groups = await runStatement<{ id: number }>(pool, FIND, wanted);
  if (groups.length < types.length) {
    await runStatement(pool, ADD, wanted);
    groups = await runStatement(pool, FIND, wanted);
  }
  return groups.map(({ id }) => id);
}
