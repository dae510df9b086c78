import type { z } from "zod";
import { Prisma } from "@/lib/db/client";
import { visibilityOf } from "@/lib/db/sql/visible";
import { judge, judgeForTenant, keepingUp } from "@/lib/domain/diagnosis/verdict";
import { toSeries, windowOfRange } from "@/lib/domain/time-window";
import { sumBuckets } from "@/lib/history/totals/charts";
import { readBacklog } from "@/lib/queue/reads/backlog";
import { readWorkers } from "@/lib/queue/reads/workers";
import type { Context } from "@/lib/runtime/context";
import { type Overview, overviewQuerySchema } from "@/lib/schemas/insights";
import { authorize } from "@/lib/services/access";
import { validate } from "@/lib/services/validate";
import { rankFailures } from "./common-failures";
import { countByHealth, readEndpointRows } from "./endpoint-rows";
import { failedLately, visibleEndpoints, WORST_FIRST } from "./endpoint-sql";
import { CHART_BUCKETS, naturalRange } from "./series";
import { readSpread } from "./spread";

const ATTENTION_ROWS = 10;

export async function getOverview(ctx: Context, input: z.input<typeof overviewQuerySchema>): Promise<Overview> {
  authorize(ctx, "deliveries.read");
  authorize(ctx, "endpoints.read");
  const { actor, runtime } = ctx;
  const { db } = runtime;
  const visibility = visibilityOf(actor);
  const range = validate(overviewQuerySchema, input).range ?? (await naturalRange(db, actor.environment));
  const window = windowOfRange(range, Date.now(), CHART_BUCKETS);
  const troubled = Prisma.sql`${visibleEndpoints(actor)}
    AND ${failedLately()} AND state <> 'paused'
    ORDER BY ${WORST_FIRST} LIMIT ${ATTENTION_ROWS}`;

  const [sums, failures, backlog, endpointCounts, attention, installation] = await Promise.all([
    sumBuckets(db, visibility, window),
    rankFailures(db, actor, window),
    readBacklog(db, visibility),
    countByHealth(db, visibleEndpoints(actor)),
    readEndpointRows(db, troubled, range),
    actor.tenant === null ? Promise.all([readWorkers(db), readSpread(db, actor)]) : null,
  ]);
  const shared = { series: toSeries(window, sums), failures, backlog, endpointCounts, attention };
  if (!installation) {
    const { failing, healthy, degraded } = endpointCounts;
    const givenUp = attention.filter((row) => row.disabledReason === "auto").length;
    return { ...shared, workers: null, verdict: judgeForTenant(failing + givenUp, healthy + degraded) };
  }
  const [list, spread] = installation;
  const verdict = judge(spread, backlog, list.filter((worker) => worker.alive).length);
  return { ...shared, workers: { list, keepingUp: keepingUp(backlog) }, verdict };
}
