import type { Pool } from "pg";
import type { OutgoingEvent } from "@/lib/domain/payload-format";
import type { PayloadFormat } from "@/lib/schemas/endpoint";
import { plainArray, textArray } from "./arrays";
import { ask } from "./ask";

/** `request` numbers the API call within its group. A call's rows go in together or not at all. */
export interface KeyRow {
  request: number;
  environment: string;
  tenant: string;
  key: string;
  requestDigest: string;
  result: string;
}

export interface EventRow {
  request: number;
  event: OutgoingEvent;
  environment: string;
  reference: string | null;
  groupId: number;
  tenantVersion: number;
  deliveryCount: number;
}

export interface DeliveryRow {
  id: string;
  of: EventRow;
  endpointId: string;
  payloadFormat: PayloadFormat;
  claim: number | null;
}

export interface Acceptance {
  /** The tenants whose routes must still be current. */
  tenants: readonly { environment: string; name: string; version: number }[];
  keys: KeyRow[];
  events: EventRow[];
  deliveries: DeliveryRow[];
}

// If any tenant's version has moved, nothing is inserted. Otherwise every request is, except those whose idempotency
// key was already taken. Keys go in sorted so that two processes cannot deadlock. Deliveries draw `seq` in array order.
// The sub-select hides the number of tenants, or PostgreSQL would think a fresh plan for each call worth making.
const ACCEPT = `
  WITH stale AS (
    SELECT position::int - 1 AS position
    FROM unnest((SELECT $1::text[]), $2::text[], $3::int[]) WITH ORDINALITY AS t (environment, name, version, position)
    WHERE version <> coalesce((SELECT version FROM tenant WHERE environment = t.environment AND name = t.name), 0)
  ),
  keys AS (
    SELECT * FROM unnest($4::int[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[])
      AS k (request, environment, tenant, key, request_digest, result)
  ),
  won AS (
    INSERT INTO idempotency_key (key, tenant, environment, request_digest, result)
    SELECT key, tenant, environment, request_digest, result FROM keys WHERE NOT EXISTS (SELECT FROM stale)
    ORDER BY key COLLATE "C", tenant COLLATE "C", environment COLLATE "C"
    ON CONFLICT DO NOTHING RETURNING key, tenant, environment
  ),
  lost AS (SELECT request FROM keys WHERE (key, tenant, environment) NOT IN (SELECT * FROM won)),
  events AS (
    INSERT INTO event (id, group_id, tenant_version, delivery_count, environment, tenant, type, reference, data)
    SELECT id, group_id, tenant_version, delivery_count, environment, tenant, type, reference,
      substring($10::bytea FROM start FOR size)
    FROM unnest($11::int[], $12::text[], $13::int[], $14::int[], $15::int[], $16::text[], $17::text[], $18::text[],
      $19::text[], $20::int[], $21::int[])
      AS e (request, id, group_id, tenant_version, delivery_count, environment, tenant, type, reference, start, size)
    WHERE NOT EXISTS (SELECT FROM stale) AND request NOT IN (SELECT * FROM lost)
  ),
  deliveries AS (
    INSERT INTO queued_delivery (id, endpoint_id, payload_format, claim, event_id, environment, tenant, event_type, payload_size)
    SELECT id, endpoint_id, payload_format, claim, event_id, environment, tenant, type, size
    FROM unnest($22::int[], $23::text[], $24::text[], $25::text[], $26::bigint[], $27::text[], $28::text[], $29::text[],
      $30::text[], $31::int[])
      AS d (request, id, endpoint_id, payload_format, claim, event_id, environment, tenant, type, size)
    WHERE NOT EXISTS (SELECT FROM stale) AND request NOT IN (SELECT * FROM lost)
  ),
  woken AS (INSERT INTO wakeup (endpoint_id) SELECT unnest($32::text[]))
  SELECT ARRAY(SELECT * FROM stale) AS stale, ARRAY(SELECT * FROM lost) AS lost`;

/** The positions of stale tenants, and the requests whose key was taken. */
interface Refused {
  stale: number[];
  lost: number[];
}

/** Commits a group of publishes. */
export async function accept(pool: Pool, acceptance: Acceptance): Promise<Refused> {
  const { tenants, keys, events, deliveries } = acceptance;
  let end = 1;
  const starts = events.map(({ event }) => {
    end += event.data.length;
    return end - event.data.length;
  });
  const unclaimed = new Set(deliveries.filter(({ claim }) => claim === null).map(({ endpointId }) => endpointId));
  const values = [
    textArray(tenants, (t) => t.environment),
    textArray(tenants, (t) => t.name),
    plainArray(tenants, (t) => t.version),
    plainArray(keys, (k) => k.request),
    textArray(keys, (k) => k.environment),
    textArray(keys, (k) => k.tenant),
    textArray(keys, (k) => k.key),
    textArray(keys, (k) => k.requestDigest),
    textArray(keys, (k) => k.result),
    Buffer.concat(events.map((e) => e.event.data)),
    plainArray(events, (e) => e.request),
    textArray(events, (e) => e.event.id),
    plainArray(events, (e) => e.groupId),
    plainArray(events, (e) => e.tenantVersion),
    plainArray(events, (e) => e.deliveryCount),
    textArray(events, (e) => e.environment),
    textArray(events, (e) => e.event.tenant),
    textArray(events, (e) => e.event.type),
    textArray(events, (e) => e.reference),
    plainArray(starts, (start) => start),
    plainArray(events, (e) => e.event.data.length),
    plainArray(deliveries, (d) => d.of.request),
    textArray(deliveries, (d) => d.id),
    textArray(deliveries, (d) => d.endpointId),
    textArray(deliveries, (d) => d.payloadFormat),
    plainArray(deliveries, (d) => d.claim),
    textArray(deliveries, (d) => d.of.event.id),
    textArray(deliveries, (d) => d.of.environment),
    textArray(deliveries, (d) => d.of.event.tenant),
    textArray(deliveries, (d) => d.of.event.type),
    plainArray(deliveries, (d) => d.of.event.data.length),
    textArray([...unclaimed], (id) => id),
  ];
  const [refused] = await ask<Refused>(
    pool,
    { name: "accept", text: ACCEPT },
    values,
    deliveries.length / 5 + end / 2_000,
  );
  return refused as Refused;
}
