import type { Db } from "@/lib/db/client";

interface TenantType {
  environment: string;
  tenant: string;
  type: string;
}

/** Adds types to the catalogue and to their tenants' event groups. Returns each one's group id, in order. */
export async function registerTypes(db: Db, types: readonly TenantType[]): Promise<number[]> {
  const wanted = JSON.stringify(types.map((type, position) => ({ ...type, position })));
  const find = (): Promise<{ id: number }[]> => db.$queryRaw`
    SELECT g.id FROM json_to_recordset(${wanted}::json) AS w (environment text, tenant text, type text, position int)
    JOIN event_group g USING (environment, tenant, type) ORDER BY position`;

  let groups = await find();
  if (groups.length < types.length) {
    // Sorted, so that two processes adding the same types cannot deadlock.
    await db.$executeRaw`
      WITH wanted AS (
        SELECT DISTINCT * FROM json_to_recordset(${wanted}::json) AS w (environment text, tenant text, type text)
      ),
      catalogued AS (
        INSERT INTO event_type (environment, type) SELECT environment, type FROM wanted ORDER BY 1, 2
        ON CONFLICT DO NOTHING
      )
      INSERT INTO event_group (environment, tenant, type) SELECT * FROM wanted ORDER BY 1, 2, 3 ON CONFLICT DO NOTHING`;
    groups = await find();
  }
  return groups.map(({ id }) => id);
}
