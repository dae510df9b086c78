// The benchmark's history at a small size, with a backlog on top. Endpoints 2n and 2n + 1 belong to `tenant-n`.
// `tenant-0` and `type.0` are the commonest, `tenant-499` is rare, and `rare.type` has one event.
import { base36, seededEndpoint, seedHistory } from "../bench/seed";
import { addEndpoint } from "../support/calls";
import type { Instance } from "../support/instance";

const FINISHED = 60_000;
export const QUEUED = 40_000;
const BACKLOG_MS = 86_400_000;

export const ENDPOINTS = {
  /** Has over half of the backlog, all due, and a worker that is sending its first few. */
  busy: seededEndpoint(0),
  /** Has most of the rest, behind one delivery that keeps failing. */
  ordered: seededEndpoint(2),
  /** Has failed a quarter of its attempts, and has no backlog. */
  flaky: seededEndpoint(3),
  /** Of the busiest tenant. */
  paused: seededEndpoint(1),
  /** Is subscribed to nothing that its tenant publishes. */
  silent: seededEndpoint(5),
  /** Has a short history, and a few old deliveries that wait for a retry. */
  quiet: seededEndpoint(998),
};

// The oldest 200 are spread over the last 50 tenants. The others go to the busy and the ordered endpoint.
const BACKLOG = `
  WITH made AS MATERIALIZED (
    SELECT n, ms, ${base36("ms")} || 'q' || lpad(n::text, 12, '0') AS stem, customer, 'tenant-' || customer AS tenant,
      CASE WHEN n % 7 = 0 THEN 'type.1' ELSE 'type.0' END AS type,
      CASE WHEN n < 200 THEN 410 WHEN n = 200 OR customer = 0 AND n % 2 = 0 THEN 503 END AS code
    FROM generate_series(0, ${QUEUED - 1}) n,
      LATERAL (SELECT $1::bigint + n * ${BACKLOG_MS / QUEUED} AS ms OFFSET 0) time,
      LATERAL (SELECT CASE WHEN n < 200 THEN 450 + n % 50 WHEN n % 5 < 2 THEN 1 ELSE 0 END AS customer) owner
  ),
  events AS (
    INSERT INTO event (id, group_id, tenant_version, delivery_count, environment, tenant, type, data)
    SELECT 'evt_' || stem, g.id, 1, 1, environment, tenant, type, '{}'
    FROM made JOIN event_group g USING (tenant, type) ORDER BY n
  )
  INSERT INTO queued_delivery (id, event_id, endpoint_id, environment, tenant, event_type, payload_format, payload_size,
    due_at, response_status, cause, attempt_count, attempts)
  SELECT 'del_' || stem, 'evt_' || stem, 'wh_' || lpad((2 * customer)::text, 22, '0'), 'live', tenant, type, 'envelope', 2,
    CASE WHEN n <= 200 THEN now() + interval '1 hour' ELSE to_timestamp(ms / 1000.0) END, code, cause, num_nonnulls(code),
    CASE WHEN code IS NULL THEN '[]' ELSE json_build_array(json_build_object('at', ms, 'statusCode', code, 'cause', cause)) END
  FROM made, LATERAL (SELECT CASE code WHEN 410 THEN 'gone' WHEN 503 THEN 'gateway_error' END AS cause) c
  ORDER BY n`;

const STATES = `
  UPDATE endpoint SET ordered = true WHERE id = '${ENDPOINTS.ordered}';
  UPDATE endpoint SET status = 'disabled', disabled_reason = 'manual' WHERE id = '${ENDPOINTS.paused}';
  UPDATE endpoint SET event_types = '{never.sent}' WHERE id = '${ENDPOINTS.silent}';
  UPDATE endpoint_health SET last_success_at = NULL, last_failure_at = NULL, failing_since = NULL
    WHERE endpoint_id = '${ENDPOINTS.silent}';
  DELETE FROM finished_delivery WHERE endpoint_id = '${ENDPOINTS.silent}';
  UPDATE lane SET due_at = now() WHERE endpoint_id IN (SELECT endpoint_id FROM queued_delivery);
  INSERT INTO worker (id, name, kind, seen_at) VALUES ('wrk_seeded', 'seed:1', 'worker', now() + interval '1 hour');
  UPDATE lane SET worker_id = 'wrk_seeded', due_at = NULL WHERE endpoint_id = '${ENDPOINTS.busy}';
  UPDATE queued_delivery SET claim = (SELECT lease FROM lane WHERE endpoint_id = '${ENDPOINTS.busy}')
    WHERE id IN (SELECT id FROM queued_delivery WHERE endpoint_id = '${ENDPOINTS.busy}' ORDER BY due_at LIMIT 10)`;

const eventsOfOneType = (idStart: string, tenantVersion: number): string => `
  INSERT INTO event (id, group_id, tenant_version, delivery_count, environment, tenant, type)
  SELECT '${idStart}' || lpad(n::text, 9, '0'), id, ${tenantVersion}, 0, environment, tenant, type
  FROM event_group, generate_series(1, 20000) n WHERE tenant = 'tenant-0' AND type = 'type.0' ORDER BY n`;

/**
 * A `given` that replaces the events with those of an installation where one type has all the traffic, so that walking
 * the primary key looks cheap. The later half was routed by a version that the statistics have not seen.
 */
export const ONE_BUSY_TYPE = `
  TRUNCATE event; ${eventsOfOneType("evt_0", 0)}; ANALYZE event; ${eventsOfOneType("evt_1", 1)}`;

/** Ids that differ from run to run. */
export interface SampleIds {
  /** An old event, whose reference is `order-1234`. */
  event: string;
  /** One of that event's deliveries. */
  finished: string;
  /** The last in the busy endpoint's backlog. */
  queued: string;
}

export async function seedLargeInstallation({ api, runtime: { pool } }: Instance): Promise<SampleIds> {
  const subscribe = async (fields: object) => (await addEndpoint(api, { url: "https://shop.test", ...fields })).id;
  await seedHistory({ sql: pool, subscribe }, FINISHED);
  await pool.query(BACKLOG, [Date.now() - BACKLOG_MS]);
  await pool.query(STATES);
  await pool.query("VACUUM ANALYZE");
  const { rows } = await pool.query<SampleIds>(`
    SELECT event.id AS event, (SELECT min(id) FROM finished_delivery WHERE event_id = event.id) AS finished,
      (SELECT max(id) FROM queued_delivery WHERE endpoint_id = '${ENDPOINTS.busy}') AS queued
    FROM event WHERE reference = 'order-1234'`);
  return rows[0];
}
