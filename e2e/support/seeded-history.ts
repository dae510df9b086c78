import { type Db, Prisma, type Tx } from "@/lib/db/client";
import { idFloor } from "@/lib/platform/ids";
import { finishUnsignalled } from "@/lib/queue/changes/finish";
import type { Runtime } from "@/lib/runtime/context";
import type { Cause } from "@/lib/schemas/attempt";
import type { DeliveryStatus } from "@/lib/schemas/delivery";

export const DAY_MS = 86_400_000;

/** An event and at most one delivery of it, as if published at `at`. */
export interface Past {
  at: number;
  tenant?: string;
  type?: string;
  reference?: string | null;
  endpointId?: string;
  status?: DeliveryStatus;
  cause?: Cause | null;
  responseStatus?: number | null;
}

export type Seeded = Required<Omit<Past, "endpointId">> & { endpointId?: string; eventId: string; id: string };

let serial = 0;

/** Writes a history that would take too long to make through the API. Deliveries finish at the time of their event. */
export async function seedHistory(db: Db, history: Past[]): Promise<Seeded[]> {
  const defaults = { tenant: "default", type: "invoice.paid", reference: null, cause: null, responseStatus: null };
  const rows = history.map((past): Seeded => {
    const suffix = (serial++).toString(36).padStart(13, "0");
    const ids = { eventId: idFloor("evt", past.at) + suffix, id: idFloor("del", past.at) + suffix };
    return { ...defaults, status: "succeeded", ...past, ...ids };
  });
  const seeds = Prisma.sql`json_to_recordset(${JSON.stringify(rows)}::json) AS s (id text, "eventId" text, at bigint,
    tenant text, type text, reference text, "endpointId" text, status text, cause text, "responseStatus" int)`;
  await db.$executeRaw`
    INSERT INTO event_group (environment, tenant, type) SELECT DISTINCT 'live', tenant, type FROM ${seeds}
    ON CONFLICT DO NOTHING`;
  await db.$executeRaw`
    INSERT INTO event (id, group_id, tenant_version, delivery_count, environment, tenant, type, reference, data)
    SELECT "eventId", g.id, 0, num_nonnulls("endpointId"), 'live', tenant, type, reference, '{}'
    FROM ${seeds} JOIN event_group g USING (tenant, type) WHERE environment = 'live'`;
  await db.$executeRaw`
    INSERT INTO queued_delivery (id, event_id, endpoint_id, environment, tenant, event_type, payload_format,
      payload_size, cause, response_status, due_at, claim)
    SELECT id, "eventId", "endpointId", 'live', tenant, type, 'envelope', 2, cause, "responseStatus",
      to_timestamp(at / 1000.0), CASE WHEN status = 'delivering' THEN lease END
    FROM ${seeds} JOIN lane ON endpoint_id = "endpointId" ORDER BY id`;
  await db.$executeRaw`
    UPDATE lane SET worker_id = 'wrk_seeded' WHERE endpoint_id IN (SELECT "endpointId" FROM ${seeds} WHERE status = 'delivering')`;
  for (const status of ["succeeded", "failed", "canceled"]) {
    const ids = rows.filter((row) => row.status === status).map((row) => row.id);
    await finishUnsignalled(db, Prisma.sql`id = ANY(${ids})`, Prisma.sql`${status}::text`);
  }
  await db.$executeRaw`
    UPDATE finished_delivery f SET finished_at = to_timestamp(at / 1000.0) FROM ${seeds} WHERE f.id = s.id`;
  return rows;
}

/** How many rows of events and deliveries the transactions of `work` read: a measure of cost that no load can sway. */
export async function rowsRead(runtime: Runtime, work: (metered: Runtime) => Promise<unknown>): Promise<number> {
  const soFar = async (tx: Tx): Promise<number> => {
    const [{ rows }] = await tx.$queryRaw<[{ rows: number }]>`
      SELECT sum(pg_stat_get_xact_tuples_returned(oid))::int AS rows FROM pg_class
      WHERE relname ~ '^(event|queued_delivery|finished_delivery)($|_)' AND relname !~ '^event_(group|type)'`;
    return rows;
  };
  const counts: number[] = [];
  const metered = (run: (tx: Tx) => Promise<unknown>, options: object) =>
    runtime.db.$transaction(async (tx) => {
      const before = await soFar(tx);
      const result = await run(tx);
      counts.push((await soFar(tx)) - before);
      return result;
    }, options);
  const db = new Proxy(runtime.db, {
    get: (real, name) => (name === "$transaction" ? metered : Reflect.get(real, name)),
  });
  await work({ ...runtime, db });
  if (counts.length === 0) throw new Error("The work opened no transaction, so nothing was measured");
  return counts.reduce((sum, count) => sum + count);
}
