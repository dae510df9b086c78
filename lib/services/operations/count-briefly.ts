import { setTimeout as sleep } from "node:timers/promises";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Runtime } from "@/lib/runtime/context";
import type { OperationKind } from "./kind";
import { takeStep } from "./step";

const COUNT_MS = 5_000;
const WAIT_MS = 1_000;
const POLL_MS = 10;

/**
 * Takes the first steps of an operation's count, so that the request which began it can nearly always answer with the
 * whole count. The workers take the rest, and any step that fails here.
 */
export async function countBriefly(runtime: Runtime, kind: OperationKind, id: string): Promise<void> {
  const began = performance.now();
  try {
    for (let elapsedMs = 0; elapsedMs < COUNT_MS; elapsedMs = performance.now() - began) {
      const outcome = await queueTransaction(runtime, async (tx) => {
        const locked =
          await tx.$executeRaw`SELECT FROM resumable_operation WHERE id = ${id} AND status = 'counting' FOR NO KEY UPDATE`;
        if (locked === 0) return "counted";
        return (await takeStep(tx, kind, await tx.operation.findUniqueOrThrow({ where: { id } })))
          ? "stepped"
          : "waits";
      });
      if (outcome === "counted" || (outcome === "waits" && elapsedMs > WAIT_MS)) return;
      if (outcome === "waits") await sleep(POLL_MS);
    }
  } catch (error) {
    runtime.log.warn({ err: error, operationId: id }, "A count was left to the workers");
  }
}
