import type { Db } from "@/lib/db/client";
import { CAUSES } from "@/lib/domain/causes/catalogue";
import type { TimeWindow } from "@/lib/domain/time-window";
import type { Actor } from "@/lib/schemas/actor";
import type { Cause } from "@/lib/schemas/attempt";
import type { CommonFailure } from "@/lib/schemas/insights";
import { scopesOf, totalsIn } from "./totals";

/** The causes of failed attempts, the most frequent first. */
export async function rankFailures(db: Db, actor: Actor, window: TimeWindow): Promise<CommonFailure[]> {
  const rows = await db.$queryRaw<{ cause: Cause; attempts: number; lastAt: Date }[]>`
    SELECT cause, sum(sign * count)::float8 AS attempts, max(last_at) AS "lastAt"
    ${totalsIn(scopesOf(actor), window)} AND cause <> ''
    GROUP BY cause HAVING sum(sign * count) > 0 ORDER BY attempts DESC, cause`;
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
