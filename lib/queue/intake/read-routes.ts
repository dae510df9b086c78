import { statement } from "@/lib/db/sql/statement";
import type { PayloadFormat } from "@/lib/schemas/endpoint";

export interface EndpointRoute {
  id: string;
  enabled: boolean;
  eventTypes: string[];
  /** JSON text, which keeps the digits of long numbers. Not read unless enabled, as deleted filters have no limit. */
  filter: string | null;
  payloadFormat: PayloadFormat;
}

interface KnownTenant {
  environment: string;
  name: string;
  version: number;
}

/** For each tenant in order, its version and the endpoints changed since the one given, from one snapshot. */
export const readRoutes = statement<readonly KnownTenant[], { version: number | null; routes: EndpointRoute[] | null }>(
  (p) => {
    const known = p.table("known", (tenants) => tenants, {
      environment: ["text", (t) => t.environment],
      name: ["text", (t) => t.name],
      version: ["int", (t) => t.version],
    });
    return `
  SELECT
    (SELECT version FROM tenant WHERE environment = known.environment AND name = known.name) AS version,
    (SELECT json_agg(route) FROM (
      SELECT id, state = 'enabled' AS enabled, event_types AS "eventTypes",
        CASE WHEN state = 'enabled' THEN filter::text END AS filter,
        payload_format AS "payloadFormat"
      FROM endpoint WHERE environment = known.environment AND tenant = known.name AND version > known.version
    ) route) AS routes
  FROM ${known.from}
  ORDER BY position`;
  },
);
