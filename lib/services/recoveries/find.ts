import type { Recovery as RecoveryRow, Tx } from "@/lib/db/client";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";
import type { Recovery } from "@/lib/schemas/recovery";
import { visibleTo } from "../access";
import type { Context } from "../context";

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

export function presentRecovery(row: RecoveryRow): Recovery {
  return {
    id: row.id,
    status: row.status as Recovery["status"],
    counts: row.counts as Recovery["counts"],
    queued: row.queued,
    since: row.since.toISOString(),
    until: row.until.toISOString(),
    include: row.include as Recovery["include"],
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
  };
}
