import type { Db } from "@/lib/db/client";
import { visibilityOf } from "@/lib/db/sql/visible";
import { CAUSES } from "@/lib/domain/causes/catalogue";
import type { TimeWindow } from "@/lib/domain/time-window";
import { sumFailures } from "@/lib/history/totals/charts";
import type { Actor } from "@/lib/schemas/actor";
import type { CommonFailure } from "@/lib/schemas/insights";

/** The causes of failed attempts, the most frequent first. */
export async function rankFailures(db: Db, actor: Actor, window: TimeWindow): Promise<CommonFailure[]> {
  const rows = await sumFailures(db, visibilityOf(actor), window);
  const total = rows.reduce((sum, row) => sum + row.attempts, 0);
  return rows.map(({ cause, attempts, lastAt }) => ({
    cause,
    title: CAUSES[cause].title,
    fix: CAUSES[cause].fix,
    count: attempts,
    share: attempts / total,
    lastSeenAt: lastAt.toISOString(),
  }));
}
