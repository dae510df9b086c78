import { unblockLane } from "@/lib/queue/lanes/block";
import type { OperationKind } from "../operations/kind";
import { countRecovery } from "./count";
import {
  type CountCursor,
  countCursorSchema,
  endpointIdOf,
  type StoredRecovery,
  storedRecoverySchema,
  type WorkCursor,
  workCursorSchema,
} from "./stored";
import { workOnRecovery } from "./work";

export const recoveryOperation: OperationKind<StoredRecovery, CountCursor, WorkCursor> = {
  input: storedRecoverySchema,
  countCursor: countCursorSchema,
  workCursor: workCursorSchema,
  pausesWithEndpoint: true,
  count: countRecovery,
  work: workOnRecovery,
  release: (tx, recovery) => unblockLane(tx, endpointIdOf(recovery)),
};
