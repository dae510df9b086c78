import { MOVE_ENDED_TO_HISTORY } from "@/lib/queue/move-to-history";
import { insertEndpoints } from "../support/endpoint-copies";
import type { Stage } from "./stage";

// Large states are written with SQL, in the shapes that the product writes: sending them would take hours.

/** What seeding needs: the database, and a way to make one real endpoint. */
type Seedable = Pick<Stage, "sql" | "subscribe">;

const DAYS = 20;
const CHUNK_EVENTS = 50_000;

/** The id of copy number `n`. */
export const seededEndpoint = (n: number): string => `wh_${String(n).padStart(22, "0")}`;

/** Adds `count` copies of a real endpoint. `tenant` and `type` are SQL over the copy's number `n`. */
export async function seedEndpoints(stage: Seedable, count: number, tenant: string, type: string): Promise<void> {
  const model = await stage.subscribe({ tenant: "model" });
  await stage.sql.query(`
    WITH copies AS (
      ${insertEndpoints(`SELECT (json_populate_record(e, json_build_object(
        'id', 'wh_' || lpad(n::text, 22, '0'), 'tenant', ${tenant}, 'event_types', ARRAY[${type}],
        'url', e.url || '/hooks/' || n, 'created_at', now() - interval '${DAYS + 1} days'))).*
      FROM endpoint e, generate_series(0, ${count - 1}) n WHERE e.id = '${model}'`)} RETURNING *
    ),
    tenants AS (INSERT INTO tenant SELECT DISTINCT environment, tenant, version FROM copies ON CONFLICT DO NOTHING),
    health AS (INSERT INTO endpoint_health (endpoint_id) SELECT id FROM copies),
    lanes AS (INSERT INTO lane (endpoint_id) SELECT id FROM copies)
    INSERT INTO endpoint_revision (endpoint_id, version, changed, actor_label, url, event_types, status, created_at)
    SELECT id, version, '{created}', 'Benchmark', url, event_types, status, created_at FROM copies`);
}

/** SQL for the time part of an id, from SQL for a number of milliseconds. */
export const base36 = (value: string): string =>
  Array.from(
    { length: 9 },
    (_, i) => `substr('0123456789abcdefghijklmnopqrstuvwxyz', (${value} / ${36 ** (8 - i)} % 36)::int + 1, 1)`,
  ).join(" || ");

/** From 0 to 1, fixed by the row's number. */
const chance = (salt: number, of = "n"): string => `((hashint8extended(${of}, ${salt}) & 1048575) / 1048576.0::float8)`;

// 500 tenants with two endpoints each. Traffic is skewed: the busiest tenant has an eighth of it, and the commonest of
// twenty types a fifth. A tenth of the endpoints fail a quarter of the time, and the rest one time in 500.
const HISTORY = `
  WITH made AS MATERIALIZED (
    SELECT n, ms, ${base36("ms")} || lpad(n::text, 12, '0') AS stem, floor(500 * ${chance(1)} ^ 3)::int AS customer,
      CASE WHEN n % 100000 = 77 THEN 'rare.type' ELSE 'type.' || floor(20 * ${chance(2)} ^ 2) END AS type
    FROM generate_series($1::bigint, $2) n, LATERAL (SELECT ($3 + n * $4::float8)::bigint AS ms OFFSET 0) time
  ),
  events AS (
    INSERT INTO event (id, group_id, tenant_version, delivery_count, environment, tenant, type, reference, data)
    SELECT 'evt_' || stem || '0', (SELECT id FROM event_group g WHERE (environment, tenant, g.type) = ('live', 'tenant-' || customer, made.type)),
      1, 2, 'live', 'tenant-' || customer, type, 'order-' || n, convert_to('{"n":' || n || '}', 'UTF8')
    FROM made
  ),
  sent AS MATERIALIZED (
    SELECT made.*, side, CASE
      WHEN n % 100000 = 99 THEN 418
      WHEN ${chance(3, "2 * n + side")} >= CASE WHEN (2 * customer + side) % 10 = 3 THEN 0.25 ELSE 0.002 END THEN 200
      ELSE (ARRAY[500, 503, 404, 401])[1 + floor(4 * ${chance(4)} ^ 2)] END AS code
    FROM made, generate_series(0, 1) side
  ),
  ended AS MATERIALIZED (
    SELECT 'del_' || stem || side AS id, 1 AS attempt_count, code AS response_status, false AS replayed,
      'evt_' || stem || '0' AS event_id, 'wh_' || lpad((2 * customer + side)::text, 22, '0') AS endpoint_id,
      'live' AS environment, 'tenant-' || customer AS tenant, type AS event_type, 'envelope' AS payload_format,
      NULL AS replay_of, CASE WHEN code = 200 THEN 'succeeded' WHEN n % 1000 = 5 THEN 'canceled' ELSE 'failed' END AS status,
      cause, to_timestamp(ms / 1000.0) AS at,
      format('[{"at":%s,"durationMs":40,"statusCode":%s,"error":null,"cause":%s,"timings":{"dnsMs":null,"connectMs":null,'
        '"tlsMs":null,"waitMs":39,"readMs":1},"preview":"ok","facts":{"address":"127.0.0.1"},"revision":1,"worker":"bench:1"}]',
        ms, code, coalesce('"' || cause || '"', 'null'))::json AS attempts
    FROM sent, LATERAL (SELECT CASE code WHEN 500 THEN 'server_error' WHEN 503 THEN 'gateway_error' WHEN 404 THEN 'wrong_path'
      WHEN 401 THEN 'auth_rejected' WHEN 418 THEN 'unexpected_status' END AS cause) c
  ),
  ${MOVE_ENDED_TO_HISTORY}
  INSERT INTO attempt_total AS t
  SELECT scope, span, date_bin(span * interval '1 s', at, 'epoch'), type, coalesce(cause, ''), count(*), 40 * count(*), 40, 0,
    min(at), max(at), max(id COLLATE "C")
  FROM ended, unnest(ARRAY['live', endpoint_id]) scope, unnest(ARRAY[60, 3600]) span, unnest(ARRAY['', event_type]) type
  WHERE span = 3600 OR at > now() - interval '2 days' GROUP BY 1, 2, 3, 4, 5
  ON CONFLICT ON CONSTRAINT attempt_total_pkey DO UPDATE SET count = t.count + excluded.count,
    duration_sum_ms = t.duration_sum_ms + excluded.duration_sum_ms, last_at = excluded.last_at`;

const HEALTH = `
  UPDATE endpoint_health SET last_success_at = success, last_failure_at = failure, last_cause = cause,
    failing_since = CASE WHEN failure > success THEN failure END
  FROM (
    SELECT scope, max(last_at) FILTER (WHERE cause = '') AS success, max(last_at) FILTER (WHERE cause <> '') AS failure,
      nullif(max(cause), '') AS cause
    FROM attempt_total WHERE span_seconds = 3600 GROUP BY 1) t
  WHERE scope = endpoint_id`;

/** Finished deliveries over 1,000 endpoints, spread over the last twenty days. */
export async function seedHistory(stage: Seedable, deliveries: number): Promise<void> {
  await seedEndpoints(stage, 1_000, "'tenant-' || n / 2", "'*'");
  const client = await stage.sql.connect();
  await client.query(`
    SET jit = off; SET work_mem = '256MB';
    INSERT INTO event_type (environment, type) SELECT 'live', 'type.' || n FROM generate_series(0, 19) n UNION SELECT 'live', 'rare.type';
    INSERT INTO event_group (environment, tenant, type) SELECT environment, 'tenant-' || n, type FROM event_type, generate_series(0, 499) n`);
  const events = deliveries / 2;
  const span = DAYS * 86_400_000;
  const start = Date.now() - span;
  for (let first = 0; first < events; first += CHUNK_EVENTS) {
    await client.query(HISTORY, [first, Math.min(events, first + CHUNK_EVENTS) - 1, start, span / events]);
  }
  await client.query(HEALTH);
  client.release(true);
}
