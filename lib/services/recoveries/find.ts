import type { Operation as OperationRow, Tx } from "@/lib/db/client";
import { visibleTo } from "@/lib/db/sql/visible";
import type { Context } from "@/lib/runtime/context";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";
import type { Recovery } from "@/lib/schemas/recovery";
import { decodeOperation } from "../operations/row";
import { storedRecoverySchema, withEveryCount } from "./stored";

/** A recovery that the caller may see. It checks no permission. */
export async function findRecovery(ctx: Context, id: string, tx: Tx = ctx.runtime.db): Promise<OperationRow> {
  const recovery =
    couldBeId(id) && (await tx.operation.findFirst({ where: { id, kind: "recovery", ...visibleTo(ctx.actor) } }));
  if (!recovery) throw new Refusal("not_found", "No recovery has this id. Check the id and the environment.");
  return recovery;
}

export function presentRecovery(row: OperationRow): Recovery {
  const { input, counts } = decodeOperation({ input: storedRecoverySchema }, row);
  return {
    id: row.id,
    status: row.status === "done" || row.status === "canceled" ? row.status : "running",
    counting: row.status === "counting",
    counts: withEveryCount(counts),
    queued: row.done,
    since: new Date(input.since).toISOString(),
    until: new Date(input.until).toISOString(),
    include: input.include,
    eventTypes: input.eventTypes,
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
  };
}
