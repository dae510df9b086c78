import type { Pool } from "pg";
import { StatementParameters, textArray } from "@/lib/db/sql/parameters";
import { runStatement } from "@/lib/db/sql/run-statement";
import type { OutgoingEvent } from "@/lib/domain/payload/format";
import { DATABASE_TIME_SQL, noteDatabaseTime } from "@/lib/platform/clock";
import type { PayloadFormat } from "@/lib/schemas/endpoint";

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
  keys: KeyRow[];
  events: EventRow[];
  /** The endpoints that get a delivery which is not claimed. */
  wake: string[];
}

const parameters = new StatementParameters<Acceptance>();

const TENANTS = parameters.table("t", ({ tenants }) => tenants, {
  environment: ["text", (t) => t.environment],
  name: ["text", (t) => t.name],
  version: ["int", (t) => t.version],
});
const KEYS = parameters.table("k", ({ keys }) => keys, {
  request: ["int", (k) => k.request],
  environment: ["text", (k) => k.environment],
  tenant: ["text", (k) => k.tenant],
  key: ["text", (k) => k.key],
  request_digest: ["text", (k) => k.requestDigest],
  result: ["text", (k) => k.result],
});
// An event's deliveries travel in its row, as lists with commas, so that what they share is sent once.
const EVENTS = parameters.table("e", ({ events }) => events, {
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
const DATA = parameters.one("bytea", ({ events }) => Buffer.concat(events.map((e) => e.event.data)));
const FRESH = parameters.one("boolean", ({ routesAreFresh }) => routesAreFresh);
const CLOCK_FROM = parameters.one("float8", ({ clock }) => clock?.from ?? Number.NEGATIVE_INFINITY);
const CLOCK_TO = parameters.one("float8", ({ clock }) => clock?.to ?? Number.POSITIVE_INFINITY);
const WAKE = parameters.one("text[]", ({ wake }) => textArray(wake, (id) => id));

// If any tenant's routes are stale, or the clock disagrees, nothing is inserted. Otherwise every request is, except
// those whose idempotency key was already taken. Keys go in sorted so that two processes cannot deadlock. Deliveries
// draw `seq` in the order given.
const ACCEPT = `
  WITH stale AS (
    SELECT position::int - 1 AS position FROM ${TENANTS}
    WHERE coalesce((
      SELECT CASE WHEN ${FRESH} THEN enabled_version > t.version ELSE version <> t.version END
      FROM tenant WHERE environment = t.environment AND name = t.name), t.version <> 0)
  ),
  verdict AS (
    SELECT NOT EXISTS (SELECT FROM stale) AND time BETWEEN ${CLOCK_FROM} AND ${CLOCK_TO} AS committed, time
    FROM (SELECT ${DATABASE_TIME_SQL} AS time) clock
  ),
  keys AS (SELECT * FROM ${KEYS} WHERE (SELECT committed FROM verdict)),
  won AS (
    INSERT INTO idempotency_key (key, tenant, environment, request_digest, result)
    SELECT key, tenant, environment, request_digest, result FROM keys
    ORDER BY key COLLATE "C", tenant COLLATE "C", environment COLLATE "C"
    ON CONFLICT DO NOTHING RETURNING key, tenant, environment
  ),
  lost AS (SELECT request FROM keys WHERE (key, tenant, environment) NOT IN (SELECT * FROM won)),
  accepted AS (SELECT * FROM ${EVENTS} WHERE (SELECT committed FROM verdict) AND request NOT IN (SELECT * FROM lost)),
  events AS (
    INSERT INTO event (id, group_id, tenant_version, delivery_count, environment, tenant, type, reference, data)
    SELECT id, group_id, tenant_version, delivery_count, environment, tenant, type, reference,
      substring(${DATA} FROM start FOR size)
    FROM accepted
  ),
  deliveries AS (
    INSERT INTO queued_delivery (id, endpoint_id, payload_format, claim, event_id, environment, tenant, event_type, payload_size)
    SELECT unnest(string_to_array(delivery_ids, ',')), unnest(string_to_array(endpoint_ids, ',')),
      unnest(string_to_array(payload_formats, ',')), unnest(string_to_array(claims, ',', ''))::bigint,
      id, environment, tenant, type, size
    FROM accepted
  ),
  woken AS (INSERT INTO wakeup (endpoint_id) SELECT unnest(${WAKE}) WHERE (SELECT committed FROM verdict))
  SELECT committed, time, ARRAY(SELECT * FROM stale) AS stale, ARRAY(SELECT * FROM lost) AS lost FROM verdict`;

export interface Verdict {
  committed: boolean;
  /** The positions of the tenants whose routes are stale. */
  stale: number[];
  /** The requests whose key was taken. */
  lost: number[];
}

/** Commits a group of publishes, and sets this process's clock by the reply. */
export async function accept(pool: Pool, acceptance: Acceptance): Promise<Verdict> {
  const extraMs = acceptance.events.reduce(
    (sum, { event, deliveries }) => sum + deliveries.ids.length / 5 + event.data.length / 2_000,
    0,
  );
  const values = parameters.values(acceptance);
  const askedAt = performance.now();
  const rows = await runStatement<Verdict & { time: number }>(pool, { name: "accept", text: ACCEPT }, values, extraMs);
  const verdict = rows[0] as Verdict & { time: number };
  noteDatabaseTime(verdict.time, askedAt);
  return verdict;
}
