import type { Pool } from "pg";
import { runStatement } from "@/lib/db/sql/run-statement";
import { DATABASE_TIME_SQL, noteDatabaseTime } from "@/lib/platform/clock";

export type WorkerKind = "serve" | "worker" | "route" | "stopping";

export interface Heartbeat {
  id: string;
  name: string;
  kind: WorkerKind;
  inFlight: number;
}

export interface Fleet {
  /** The lanes that the database says this worker holds: each one's endpoint by its lease. */
  leases: Record<number, string> | null;
  /** The other workers that are alive and want lanes, and how many lanes they hold. */
  others: number;
  lanesOfOthers: number;
}

const HEARTBEAT = `
  WITH beat AS (
    INSERT INTO worker (id, name, kind, in_flight) VALUES ($1, $2, $3, $4)
    ON CONFLICT (id) DO UPDATE SET seen_at = now(), kind = $3, in_flight = $4
  ),
  others AS (SELECT id FROM worker WHERE id <> $1 AND kind IN ('serve', 'worker') AND seen_at > now() - interval '3 s')
  SELECT
    ${DATABASE_TIME_SQL} AS time,
    (SELECT json_object_agg(lease, endpoint_id) FROM lane WHERE worker_id = $1) AS leases,
    (SELECT count(*)::int FROM others) AS others,
    (SELECT count(*)::int FROM lane WHERE worker_id = ANY (ARRAY(SELECT id FROM others))) AS "lanesOfOthers"`;

/** Also sets this process's clock. No attempt starts before a heartbeat, so each has the database's time. */
export async function heartbeat(pool: Pool, { id, name, kind, inFlight }: Heartbeat): Promise<Fleet> {
  const askedAt = performance.now();
  const [reply] = await runStatement(pool, HEARTBEAT, [id, name, kind, inFlight]);
  const { time, ...fleet } = reply as Fleet & { time: number };
  noteDatabaseTime(time, askedAt);
  return fleet;
}
