import { databaseNow } from "@/lib/platform/clock";
import { cutOff } from "@/lib/queue/changes/cutoff";
import { findToDisable } from "@/lib/queue/failing-endpoints";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Runtime } from "@/lib/runtime/context";
import { systemActor } from "@/lib/schemas/actor";
import { lockTenant } from "./find";
import { reviseEndpoint } from "./revise";

/** Disables the endpoints that have failed enough, of those named or of all, and fails their waiting deliveries. */
export async function disableFailingEndpoints(runtime: Runtime, endpointIds?: string[]): Promise<void> {
  for (const endpoint of await findToDisable(runtime.db, endpointIds)) {
    await queueTransaction(runtime, async (tx) => {
      await lockTenant(tx, endpoint);
      // Another worker, a success or an operator may have got there first.
      if ((await findToDisable(tx, [endpoint.id])).length === 0) return;
      await reviseEndpoint(tx, systemActor(endpoint.environment), endpoint, { state: "auto_disabled" }, ["status"]);
      await tx.endpointHealth.update({
        where: { endpointId: endpoint.id },
        data: { disabledAlertDue: new Date(databaseNow()) },
      });
      await cutOff(tx, endpoint.id);
    });
    runtime.log.warn({ endpointId: endpoint.id, tenant: endpoint.tenant }, "Disabled an endpoint that keeps failing");
  }
}
