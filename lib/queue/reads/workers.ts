import { type Db, Prisma } from "@/lib/db/client";
import type { WorkerRow } from "@/lib/schemas/insights";

export const WORKER_ALIVE = Prisma.sql`seen_at > now() - interval '15 s'`;

export async function readWorkers(db: Db): Promise<WorkerRow[]> {
  const rows = await db.$queryRaw<(Omit<WorkerRow, "startedAt" | "seenAt"> & { startedAt: Date; seenAt: Date })[]>`
    SELECT id, name, kind, in_flight AS "inFlight", ${WORKER_ALIVE} AS alive,
      started_at AS "startedAt", seen_at AS "seenAt",
      (SELECT count(*)::int FROM lane WHERE worker_id = worker.id) AS lanes
    FROM worker ORDER BY alive DESC, id LIMIT 100`;
  return rows.map((row) => ({ ...row, startedAt: row.startedAt.toISOString(), seenAt: row.seenAt.toISOString() }));
}
