import type { Pool } from "pg";
import type { Db } from "@/lib/db/client";
import { insertSelect } from "@/lib/db/sql/columns";
import { statement } from "@/lib/db/sql/statement";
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

const beat = statement<Heartbeat, Fleet & { time: number }>((p) => {
  const id = p.one("text", (worker) => worker.id);
  const row = {
    id,
    name: p.one("text", (worker) => worker.name),
    kind: p.one("text", (worker) => worker.kind),
    in_flight: p.one("int", (worker) => worker.inFlight),
  };
  return `
    WITH beat AS (
      ${insertSelect("worker", row)}
      ON CONFLICT (id) DO UPDATE SET seen_at = now(), kind = excluded.kind, in_flight = excluded.in_flight
    ),
    others AS (
      SELECT id FROM worker WHERE id <> ${id} AND kind IN ('serve', 'worker') AND seen_at > now() - interval '3 s'
    )
    SELECT
      ${DATABASE_TIME_SQL} AS time,
      (SELECT json_object_agg(lease, endpoint_id) FROM lane WHERE worker_id = ${id}) AS leases,
      (SELECT count(*)::int FROM others) AS others,
      (SELECT count(*)::int FROM lane WHERE worker_id = ANY (ARRAY(SELECT id FROM others))) AS "lanesOfOthers"`;
});

/** Also sets this process's clock. No attempt starts before a heartbeat, so each has the database's time. */
export async function heartbeat(pool: Pool, worker: Heartbeat): Promise<Fleet> {
  const askedAt = performance.now();
  const [reply] = await beat(pool, worker);
  const { time, ...fleet } = reply as Fleet & { time: number };
  noteDatabaseTime(time, askedAt);
  return fleet;
}

/** The ids of the workers that may start an attempt. */
export async function sendingWorkers(database: Pick<Pool, "query">): Promise<string[]> {
  const { rows } = await database.query<{ id: string }>(
    "SELECT id FROM worker WHERE kind <> 'stopping' AND seen_at > now() - interval '5 s'",
  );
  return rows.map(({ id }) => id);
}

export async function removeWorker(db: Db, id: string): Promise<void> {
  await db.worker.deleteMany({ where: { id } });
}
