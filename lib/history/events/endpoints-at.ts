import type { Db } from "@/lib/db/client";
import type { EndpointState } from "@/lib/schemas/endpoint-state";
import type { RoutingRow } from "@/lib/schemas/history";

export interface EndpointAtEvent extends Pick<RoutingRow, "url" | "atTheTime"> {
  id: string;
  state: EndpointState;
}

/** These endpoints as they are now, and as they were set up when an event was published. */
export function readEndpointsAtEvent(db: Db, eventId: string, endpointIds: string[]): Promise<EndpointAtEvent[]> {
  return db.$queryRaw<EndpointAtEvent[]>`
    SELECT id, url, state,
      (SELECT json_build_object('eventTypes', event_types, 'filter', filter::text, 'state', state)
       FROM endpoint_revision
       WHERE endpoint_id = endpoint.id AND version <= (SELECT tenant_version FROM event WHERE id = ${eventId})
       ORDER BY version DESC LIMIT 1) AS "atTheTime"
    FROM endpoint WHERE id = ANY(${endpointIds})`;
}
