import { recoveryOperation } from "../recoveries/operation";
import type { OperationKind } from "./kind";

/** Every kind of operation, by the name that its rows have. */
export const OPERATION_KINDS = { recovery: recoveryOperation } satisfies Record<string, OperationKind>;
