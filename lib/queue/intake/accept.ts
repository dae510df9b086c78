import type { Pool } from "pg";
import { insertSelect, sameNames } from "@/lib/db/sql/columns";
import type { StatementParameters } from "@/lib/db/sql/parameters";
import { statement } from "@/lib/db/sql/statement";
import type { OutgoingEvent } from "@/lib/domain/payload/format";
import { DATABASE_TIME_SQL, noteDatabaseTime } from "@/lib/platform/clock";
import type { PayloadFormat } from "@/lib/schemas/endpoint";

/** `request` numbers the API call within its group. A call's rows go in together or not at all. */
export interface NewKeyRow {
  request: number;
  environment: string;
  tenant: string;
  key: string;
  requestDigest: string;
  result: string;
}

export interface NewEventRow {
  request: number;
  event: OutgoingEvent;
  environment: string;
  reference: string | null;
  groupId: number;
  tenantVersion: number;
  /** Where its data begins among that of all the events, counting from 1. */
  dataStart: number;
  /** One list for each column. */
  deliveries: { ids: string[]; endpointIds: string[]; payloadFormats: PayloadFormat[]; claims: (number | null)[] };
}

export interface Acceptance {
  /** The versions that the events were routed by. */
  tenants: readonly { environment: string; name: string; version: number }[];
  /**
   * The routes were read after the requests arrived, so later changes came too late for them. Only the enabling of an
   * endpoint still makes them stale, because its recovery would not wait for these events.
   */
  routesAreFresh: boolean;
  /** What the database's clock must read, for the events' times to be true. */
  clock: { from: number; to: number } | null;
  keys: NewKeyRow[];
  events: NewEventRow[];
  /** The endpoints that get a delivery which is not claimed. */
  wake: string[];
}

const INSERT_DELIVERIES = insertSelect("queued_delivery", {
  id: "unnest(string_to_array(delivery_ids, ','))",
  endpoint_id: "unnest(string_to_array(endpoint_ids, ','))",
  payload_format: "unnest(string_to_array(payload_formats, ','))",
  claim: "unnest(string_to_array(claims, ',', ''))::bigint",
  event_id: "id",
  event_type: "type",
  payload_size: "size",
  ...sameNames("environment", "tenant"),
});

// If any tenant's routes are stale, or the clock disagrees, nothing is inserted. Otherwise every request is, except
// those whose idempotency key was already taken. Keys go in sorted so that two processes cannot deadlock. Deliveries
// draw `seq` in the order given.
function writeAccept(p: StatementParameters<Acceptance>): string {
  const tenantRows = p.table("t", ({ tenants }) => tenants, {
    environment: ["text", (t) => t.environment],
    name: ["text", (t) => t.name],
    version: ["int", (t) => t.version],
  });
  const keyRows = p.table("k", ({ keys }) => keys, {
    request: ["int", (k) => k.request],
    environment: ["text", (k) => k.environment],
    tenant: ["text", (k) => k.tenant],
    key: ["text", (k) => k.key],
    request_digest: ["text", (k) => k.requestDigest],
    result: ["text", (k) => k.result],
  });
  // An event's deliveries travel in its row, as lists with commas, so that what they share is sent once.
  const eventRows = p.table("e", ({ events }) => events, {
    request: ["int", (e) => e.request],
    id: ["text", (e) => e.event.id],
    group_id: ["int", (e) => e.groupId],
    tenant_version: ["int", (e) => e.tenantVersion],
    environment: ["text", (e) => e.environment],
    tenant: ["text", (e) => e.event.tenant],
    type: ["text", (e) => e.event.type],
    reference: ["text", (e) => e.reference],
    start: ["int", (e) => e.dataStart],
    size: ["int", (e) => e.event.data.length],
    delivery_count: ["int", (e) => e.deliveries.ids.length],
    delivery_ids: ["text", (e) => e.deliveries.ids.join()],
    endpoint_ids: ["text", (e) => e.deliveries.endpointIds.join()],
    payload_formats: ["text", (e) => e.deliveries.payloadFormats.join()],
    claims: ["text", (e) => e.deliveries.claims.join()],
  });
  const data = p.one("bytea", ({ events }) => Buffer.concat(events.map((e) => e.event.data)));
  const fresh = p.one("boolean", ({ routesAreFresh }) => routesAreFresh);
  const clockFrom = p.one("float8", ({ clock }) => clock?.from ?? Number.NEGATIVE_INFINITY);
  const clockTo = p.one("float8", ({ clock }) => clock?.to ?? Number.POSITIVE_INFINITY);
  const toWake = p.array("text", ({ wake }) => wake);

  return `
  WITH stale AS (
    SELECT position::int - 1 AS position FROM ${tenantRows.from}
    WHERE coalesce((
      SELECT CASE WHEN ${fresh} THEN enabled_version > t.version ELSE version <> t.version END
      FROM tenant WHERE environment = t.environment AND name = t.name), t.version <> 0)
  ),
  decision AS (
    SELECT NOT EXISTS (SELECT FROM stale) AND time BETWEEN ${clockFrom} AND ${clockTo} AS committed, time
    FROM (SELECT ${DATABASE_TIME_SQL} AS time) clock
  ),
  keys AS (SELECT * FROM ${keyRows.from} WHERE (SELECT committed FROM decision)),
  won AS (
    ${insertSelect("idempotency_key", sameNames("key", "tenant", "environment", "request_digest", "result"))} FROM keys
    ORDER BY key COLLATE "C", tenant COLLATE "C", environment COLLATE "C"
    ON CONFLICT DO NOTHING RETURNING key, tenant, environment
  ),
  lost AS (SELECT request FROM keys WHERE (key, tenant, environment) NOT IN (SELECT * FROM won)),
  accepted AS (SELECT * FROM ${eventRows.from} WHERE (SELECT committed FROM decision) AND request NOT IN (SELECT * FROM lost)),
  events AS (
    ${insertSelect("event", {
      ...sameNames("id", "group_id", "tenant_version", "delivery_count", "environment", "tenant", "type", "reference"),
      data: `substring(${data} FROM start FOR size)`,
    })}
    FROM accepted
  ),
  deliveries AS (${INSERT_DELIVERIES} FROM accepted),
  woken AS (INSERT INTO wakeup (endpoint_id) SELECT unnest(${toWake}) WHERE (SELECT committed FROM decision))
  SELECT committed, time, ARRAY(SELECT * FROM stale) AS stale, ARRAY(SELECT * FROM lost) AS lost FROM decision`;
}

export interface AcceptResult {
  committed: boolean;
  /** The positions of the tenants whose routes are stale. */
  stale: number[];
  /** The requests whose key was taken. */
  lost: number[];
}

const runAccept = statement<Acceptance, AcceptResult & { time: number }>(writeAccept, { name: "accept" });

/** Commits a group of publishes, and sets this process's clock by the reply. */
export async function accept(pool: Pool, acceptance: Acceptance): Promise<AcceptResult> {
  const extraMs = acceptance.events.reduce(
    (sum, { event, deliveries }) => sum + deliveries.ids.length / 5 + event.data.length / 2_000,
    0,
  );
  const askedAt = performance.now();
  const rows = await runAccept(pool, acceptance, extraMs);
  const result = rows[0] as AcceptResult & { time: number };
  noteDatabaseTime(result.time, askedAt);
  return result;
}
