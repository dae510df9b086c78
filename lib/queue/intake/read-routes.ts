import type { Pool } from "pg";
import { runStatement } from "@/lib/db/sql/run-statement";
import type { PayloadFormat } from "@/lib/schemas/endpoint";

export interface Route {
  id: string;
  enabled: boolean;
  eventTypes: string[];
  /** JSON text, which keeps the digits of long numbers. Not read unless enabled, as deleted filters have no limit. */
  filter: string | null;
  payloadFormat: PayloadFormat;
}

const READ_ROUTES = `
  SELECT
    (SELECT version FROM tenant WHERE environment = known.environment AND name = known.name) AS version,
    (SELECT json_agg(route) FROM (
      SELECT id, state = 'enabled' AS enabled, event_types AS "eventTypes",
        CASE WHEN state = 'enabled' THEN filter::text END AS filter,
        payload_format AS "payloadFormat"
      FROM endpoint WHERE environment = known.environment AND tenant = known.name AND version > known.version
    ) route) AS routes
  FROM json_to_recordset($1::json) AS known (environment text, name text, version int, position int)
  ORDER BY position`;

/** For each tenant in order, its version and the endpoints changed since the one given, from one snapshot. */
export function readRoutes(
  pool: Pool,
  tenants: readonly { environment: string; name: string; version: number }[],
): Promise<{ version: number | null; routes: Route[] | null }[]> {
  const known = tenants.map(({ environment, name, version }, position) => ({ environment, name, version, position }));
  return runStatement(pool, READ_ROUTES, [JSON.stringify(known)]);
}
