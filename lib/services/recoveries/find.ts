import type { Recovery as RecoveryRow, Tx } from "@/lib/db/client";
import { visibleTo } from "@/lib/db/sql/visible";
import type { Context } from "@/lib/runtime/context";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";
import type { Recovery, RecoveryCounts } from "@/lib/schemas/recovery";

/** A recovery that the caller may see. It checks no permission. */
export async function findRecovery(
  ctx: Context,
  id: string,
  tx: Tx = ctx.runtime.db,
): Promise<RecoveryRow & { endpoint: { tenant: string } }> {
  const recovery =
    couldBeId(id) &&
    (await tx.recovery.findFirst({
      where: { id, endpoint: visibleTo(ctx.actor) },
      include: { endpoint: { select: { tenant: true } } },
    }));
  if (!recovery) throw new Refusal("not_found", "No recovery has this id. Check the id and the environment.");
  return recovery;
}

export const NO_COUNTS: RecoveryCounts = {
  failed: 0,
  missed: 0,
  pending: 0,
  unmatched: 0,
  excluded: 0,
  unavailable: 0,
};

/** A row that an earlier version stored lacks some of the counts. */
export function countsOf(row: RecoveryRow): RecoveryCounts {
  return { ...NO_COUNTS, ...(row.counts as Partial<RecoveryCounts>) };
}

export function presentRecovery(row: RecoveryRow): Recovery {
  return {
    id: row.id,
    status: row.status as Recovery["status"],
    counts: countsOf(row),
    queued: row.queued,
    since: row.since.toISOString(),
    until: row.until.toISOString(),
    include: row.include as Recovery["include"],
    eventTypes: row.eventTypes,
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
  };
}
