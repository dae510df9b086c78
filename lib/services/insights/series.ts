import type { z } from "zod";
import type { Db } from "@/lib/db/client";
import { visibilityOf } from "@/lib/db/sql/visible";
import { rangeSince, type TimeWindow, toSeries, windowBetween, windowOfRange } from "@/lib/domain/time-window";
import { sumBuckets } from "@/lib/history/totals/charts";
import { readFirstAttemptTime } from "@/lib/history/totals/moments";
import type { Context } from "@/lib/runtime/context";
import { RANGE_SECONDS, type Range, type Series, seriesQuerySchema } from "@/lib/schemas/insights";
import { authorize } from "@/lib/services/access";
import { validate } from "@/lib/services/validate";

export const CHART_BUCKETS = 60;

/** The range to show when none was asked for. */
export async function naturalRange(db: Db, endpointIdOrEnvironment: string): Promise<Range> {
  return rangeSince(await readFirstAttemptTime(db, endpointIdOrEnvironment), Date.now());
}

async function windowFor({ runtime, actor }: Context, query: z.output<typeof seriesQuerySchema>): Promise<TimeWindow> {
  const now = Date.now();
  if (query.from || query.to) {
    const to = query.to?.getTime() ?? now;
    const from = query.from?.getTime() ?? to - RANGE_SECONDS["24h"] * 1_000;
    return windowBetween(Math.max(from, 0), Math.max(to, 0), now, CHART_BUCKETS);
  }
  const range = query.range ?? (await naturalRange(runtime.db, query.webhookId ?? actor.environment));
  return windowOfRange(range, now, CHART_BUCKETS);
}

/** Attempts over time, of everything the actor may see or of a part of it. */
export async function getSeries(ctx: Context, input: z.input<typeof seriesQuerySchema>): Promise<Series> {
  authorize(ctx, "deliveries.read");
  const query = validate(seriesQuerySchema, input);
  const window = await windowFor(ctx, query);
  const { webhookId: endpointId, tenant, eventType, cause } = query;
  const only = { endpointId, tenant, eventType, cause };
  return toSeries(window, await sumBuckets(ctx.runtime.db, visibilityOf(ctx.actor), window, only));
}
