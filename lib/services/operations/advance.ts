import { PLANNED_ALONE } from "@/lib/queue/reads/planner";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Runtime } from "@/lib/runtime/context";
import type { OperationKind } from "./kind";
import { OPERATION_KINDS } from "./kinds";
import { takeStep, WAIT } from "./step";

/** How many operations one call looks at, if each has to wait. */
const TURNS = 20;

/**
 * Takes one step of one operation, and says whether more may be due. They take turns, so a small one never waits for
 * a big one. One that had to wait is looked at early only if no other is due.
 * One whose step fails loses its turns for a few seconds, so that it holds up no other.
 */
export async function advanceOperations(
  runtime: Runtime,
  kinds: Record<string, OperationKind> = OPERATION_KINDS,
): Promise<boolean> {
  const { db } = runtime;
  const names = Object.keys(kinds);
  const due = await db.$queryRaw<{ id: string; kind: string; overdue: boolean }[]>`
    SELECT id, kind, due_at <= clock_timestamp() AS overdue FROM resumable_operation o
    WHERE due_at <= clock_timestamp() + ${WAIT} AND kind = ANY (${names}::text[]) AND NOT (
      status = 'working' AND kind = ANY (${names.filter((name) => kinds[name]?.pausesWithEndpoint)}::text[])
      AND EXISTS (SELECT FROM endpoint WHERE id = o.endpoint_id AND state = 'paused' ${PLANNED_ALONE}))
    ORDER BY due_at LIMIT ${TURNS}`;

  for (const { id, kind } of due) {
    const stepped = await queueTransaction(runtime, async (tx) => {
      const locked = await tx.$executeRaw`
        SELECT FROM resumable_operation WHERE id = ${id} AND due_at IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED`;
      const row = locked > 0 && (await tx.operation.findUniqueOrThrow({ where: { id } }));
      return row && takeStep(tx, kinds[kind] as OperationKind, row);
    }).catch(async (error: unknown) => {
      await db.$executeRaw`UPDATE resumable_operation SET due_at = now() + interval '6 seconds' WHERE id = ${id} AND due_at IS NOT NULL`;
      throw error;
    });
    if (stepped) return true;
  }
  return due[TURNS - 1]?.overdue ?? false;
}
