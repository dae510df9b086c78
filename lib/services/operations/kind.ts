// An operation is work that is too long for one request or one transaction. It first counts what there is to do, and
// then does it. Both go in bounded steps. A step commits together with the cursor that says where the next one begins,
// so any process can carry on, and a restart neither loses nor repeats a step.
import type { ZodType } from "zod";
import type { QueueTx } from "@/lib/queue/transaction";

export type Counts = Record<string, number>;

export interface Operation<Input> {
  id: string;
  endpointId: string | null;
  input: Input;
  counts: Counts;
}

/** What a step achieved, to be added to what the operation has so far. */
interface Achieved {
  counted?: Counts;
  done?: number;
}

/** `step` goes on at once. `wait` goes on at a later turn, as something else must happen first. */
export type WorkStep<Cursor> = Achieved & ({ next: "step" | "wait"; cursor: Cursor } | { next: "done" | "canceled" });

/** `work` ends the count, and gives the first cursor of the work. */
export type CountStep<Cursor, WorkCursor> = WorkStep<Cursor> | (Achieved & { next: "work"; cursor: WorkCursor });

/** The input and the cursors are stored as JSON, and the schemas read them back. */
export interface OperationKind<Input = unknown, CountCursor = unknown, WorkCursor = unknown> {
  input: ZodType<Input>;
  countCursor: ZodType<CountCursor>;
  workCursor: ZodType<WorkCursor>;
  /** Its work gets no turns while its endpoint is paused. */
  pausesWithEndpoint: boolean;
  count(tx: QueueTx, operation: Operation<Input>, cursor: CountCursor): Promise<CountStep<CountCursor, WorkCursor>>;
  work(tx: QueueTx, operation: Operation<Input>, cursor: WorkCursor): Promise<WorkStep<WorkCursor>>;
  /** Gives back what the operation held. It runs once, however the operation ends. */
  release?(tx: QueueTx, operation: Operation<Input>): Promise<void>;
}

export function addCounts(a: Counts, b: Counts = {}): Counts {
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((name) => [name, (a[name] ?? 0) + (b[name] ?? 0)]));
}
