import type { z } from "zod";
import { type Db, Prisma } from "@/lib/db/client";
import { toSeries, windowOfRange } from "@/lib/domain/time-window";
import { sumBucketsByEndpoint } from "@/lib/history/totals/charts";
import type { Context } from "@/lib/runtime/context";
import { toPage } from "@/lib/schemas/common";
import { type Health, healthSchema } from "@/lib/schemas/diagnosis";
import { type LiveState, PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import { type EndpointRow, type EndpointRows, endpointRowsQuerySchema, type Range } from "@/lib/schemas/insights";
import { authorize } from "@/lib/services/access";
import { validate } from "@/lib/services/validate";
import { mentions, visibleEndpoints } from "./endpoint-sql";
import { naturalRange } from "./series";

const SPARKLINE_BUCKETS = 24;

interface Found extends Omit<EndpointRow, "failingSince" | "lastSuccessAt" | "activity" | "status" | "disabledReason"> {
  state: LiveState;
  failingSince: Date | null;
  lastSuccessAt: Date | null;
}

/** `selection` is the rest of the statement: `visibleEndpoints`, further conditions, an order and a limit. */
export async function readEndpointRows(db: Db, selection: Prisma.Sql, range: Range): Promise<EndpointRow[]> {
  const found = await db.$queryRaw<Found[]>`
    SELECT id, url, description, tenant, external_id AS "externalId", event_types AS "eventTypes", state,
      health, last_cause AS "lastCause",
      failing_since AS "failingSince", last_success_at AS "lastSuccessAt"
    ${selection}`;
  const window = windowOfRange(range, Date.now(), SPARKLINE_BUCKETS);
  const ids = found.map((row) => row.id);
  const sums = await sumBucketsByEndpoint(db, ids, window);
  return found.map(({ state, ...row }) => ({
    ...row,
    ...PUBLIC_STATUS[state],
    failingSince: row.failingSince?.toISOString() ?? null,
    lastSuccessAt: row.lastSuccessAt?.toISOString() ?? null,
    activity: toSeries(
      window,
      sums.filter((sum) => sum.endpointId === row.id),
    ),
  }));
}

export async function countByHealth(db: Db, endpoints: Prisma.Sql): Promise<Record<Health, number>> {
  const rows = await db.$queryRaw<{ health: Health; count: number }[]>`
    SELECT health, count(*)::int AS count ${endpoints} GROUP BY health`;
  const counts = healthSchema.options.map((health) => [health, rows.find((row) => row.health === health)?.count ?? 0]);
  return Object.fromEntries(counts);
}

/** The list of endpoints, newest first, each with its health and its recent attempts. */
export async function listEndpointRows(
  ctx: Context,
  input: z.input<typeof endpointRowsQuerySchema>,
): Promise<EndpointRows> {
  authorize(ctx, "endpoints.read");
  const { search, health, tenant, range, cursor, limit } = validate(endpointRowsQuerySchema, input);
  const { db } = ctx.runtime;
  const matching = Prisma.sql`${visibleEndpoints(ctx.actor)}
    ${search ? Prisma.sql`AND ${mentions(search)}` : Prisma.empty}
    ${tenant ? Prisma.sql`AND tenant = ${tenant}` : Prisma.empty}`;
  const page = Prisma.sql`${matching}
    ${health ? Prisma.sql`AND health = ${health}` : Prisma.empty}
    ${cursor ? Prisma.sql`AND id < ${cursor}` : Prisma.empty}
    ORDER BY id DESC LIMIT ${limit + 1}`;
  const [rows, counts] = await Promise.all([
    readEndpointRows(db, page, range ?? (await naturalRange(db, ctx.actor.environment))),
    countByHealth(db, matching),
  ]);
  return { ...toPage(rows, limit, (row) => row), counts };
}
