import type { z } from "zod";
import { Prisma } from "@/lib/db/client";
import { judge, judgeForTenant, keepingUp } from "@/lib/domain/diagnosis/verdict";
import { toSeries, windowOfRange } from "@/lib/domain/time-window";
import type { Context } from "@/lib/runtime/context";
import { type Overview, overviewQuerySchema } from "@/lib/schemas/insights";
import { authorize } from "@/lib/services/access";
import { validate } from "@/lib/services/validate";
import { readBacklog } from "./backlog";
import { rankFailures } from "./common-failures";
import { countByHealth, readEndpointRows } from "./endpoint-rows";
import { failedLately, visibleEndpoints, WORST_FIRST } from "./endpoint-sql";
import { CHART_BUCKETS } from "./series";
import { readSpread } from "./spread";
import { naturalRange, scopesOf, sumBuckets } from "./totals";
import { listWorkers } from "./workers";

const ATTENTION_ROWS = 10;

export async function getOverview(ctx: Context, input: z.input<typeof overviewQuerySchema>): Promise<Overview> {
  authorize(ctx, "deliveries.read");
  authorize(ctx, "endpoints.read");
  const { actor, runtime } = ctx;
  const { db } = runtime;
  const range = validate(overviewQuerySchema, input).range ?? (await naturalRange(db, actor.environment));
  const window = windowOfRange(range, Date.now(), CHART_BUCKETS);
  const troubled = Prisma.sql`${visibleEndpoints(actor)}
    AND ${failedLately()} AND state <> 'paused'
    ORDER BY ${WORST_FIRST} LIMIT ${ATTENTION_ROWS}`;

  const [sums, failures, backlog, endpointCounts, attention, installation] = await Promise.all([
    sumBuckets(db, scopesOf(actor), window),
    rankFailures(db, actor, window),
    readBacklog(db, actor),
    countByHealth(db, visibleEndpoints(actor)),
    readEndpointRows(db, troubled, range),
    actor.tenant === null ? Promise.all([listWorkers(db), readSpread(db, actor)]) : null,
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
