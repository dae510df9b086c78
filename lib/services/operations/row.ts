import { z } from "zod";
import { type Operation as OperationRow, Prisma, type Tx } from "@/lib/db/client";
import type { QueueTx } from "@/lib/queue/transaction";
import { deleteItems } from "./items";
import type { Operation, OperationKind } from "./kind";

const countsSchema = z.record(z.string(), z.number());

interface NewOperation<Input, Cursor> extends Pick<OperationRow, "id" | "environment" | "tenant" | "endpointId"> {
  kind: string;
  input: Input;
  cursor: Cursor;
}

/** The database's time, cut to the precision of the column. Rounded up, a step would not yet be due. */
export const DUE_NOW = Prisma.sql`date_trunc('milliseconds', clock_timestamp())`;

export async function createOperation<Input extends Prisma.InputJsonValue, Cursor extends Prisma.InputJsonValue>(
  tx: Tx,
  operation: NewOperation<Input, Cursor>,
): Promise<void> {
  const [{ now }] = await tx.$queryRaw<[{ now: Date }]>`SELECT ${DUE_NOW} AS now`;
  await tx.operation.createMany({ data: { ...operation, status: "counting", dueAt: now, createdAt: now } });
}

export function decodeOperation<Input>(kind: Pick<OperationKind<Input>, "input">, row: OperationRow): Operation<Input> {
  const { id, endpointId } = row;
  return { id, endpointId, input: kind.input.parse(row.input), counts: countsSchema.parse(row.counts) };
}

/** Waits for a step that is under way. False if the operation had already ended. */
export async function endOperation(
  tx: QueueTx,
  kind: OperationKind,
  id: string,
  status: "done" | "canceled",
): Promise<boolean> {
  const ended = await tx.$executeRaw`
    UPDATE resumable_operation SET status = ${status}, finished_at = clock_timestamp() WHERE id = ${id} AND finished_at IS NULL`;
  if (ended === 0) return false;
  await kind.release?.(tx, decodeOperation(kind, await tx.operation.findUniqueOrThrow({ where: { id } })));
  await clearUp(tx, id, null);
  return true;
}

/** A step of an operation that has ended. It deletes a batch of its items, and its cursor is the last one's key. */
export async function clearUp(tx: Tx, id: string, after: string | null): Promise<void> {
  const reached = await deleteItems(tx, id, after);
  await tx.$executeRaw`
    UPDATE resumable_operation SET cursor = to_json(${reached}::text), due_at = ${reached === null ? null : DUE_NOW} WHERE id = ${id}`;
}
