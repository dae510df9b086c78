import { z } from "zod";
import { type Operation as OperationRow, Prisma } from "@/lib/db/client";
import type { QueueTx } from "@/lib/queue/transaction";
import { addCounts, type OperationKind } from "./kind";
import { clearUp, DUE_NOW, decodeOperation, endOperation } from "./row";

/** An operation that had to wait goes behind the others by this much. */
export const WAIT = Prisma.sql`interval '1 second'`;
const NO_WAIT = Prisma.sql`interval '0'`;

/** Takes the next step of an operation whose row the transaction has locked. False if it had to wait. */
export async function takeStep(tx: QueueTx, kind: OperationKind, row: OperationRow): Promise<boolean> {
  const { id } = row;
  if (row.finishedAt) {
    await clearUp(tx, id, z.string().parse(row.cursor));
    return true;
  }
  const operation = decodeOperation(kind, row);
  const step = await (row.status === "counting"
    ? kind.count(tx, operation, kind.countCursor.parse(row.cursor))
    : kind.work(tx, operation, kind.workCursor.parse(row.cursor)));

  await tx.$executeRaw`
    UPDATE resumable_operation SET status = ${step.next === "work" ? "working" : row.status},
      counts = ${JSON.stringify(addCounts(operation.counts, step.counted))}::json, done = done + ${step.done ?? 0},
      cursor = ${"cursor" in step ? JSON.stringify(step.cursor) : null}::json, due_at = ${DUE_NOW} + ${step.next === "wait" ? WAIT : NO_WAIT}
    WHERE id = ${id}`;
  if (step.next === "done" || step.next === "canceled") await endOperation(tx, kind, id, step.next);
  return step.next !== "wait";
}
