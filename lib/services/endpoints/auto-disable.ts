import { Prisma, type Tx } from "@/lib/db/client";
import { databaseNow } from "@/lib/platform/clock";
import { cutOff } from "@/lib/queue/changes/cutoff";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Runtime } from "@/lib/runtime/context";
import { type Environment, systemActor } from "@/lib/schemas/actor";
import { lockTenant } from "./find";
import { reviseEndpoint } from "./revise";

interface ToDisable {
  id: string;
  environment: Environment;
  tenant: string;
}

/**
 * The second rule exists because a backlog under a long policy may never run out of attempts. It needs a streak of
 * failures that spans five days and has just gone on, and counts the deliveries that were waiting at its end.
 */
function findToDisable(tx: Tx, among: Prisma.Sql): Promise<ToDisable[]> {
  return tx.$queryRaw`
    SELECT e.id, e.environment, e.tenant FROM endpoint_health h JOIN endpoint e ON e.id = h.endpoint_id
    WHERE ${among} AND h.failing_since IS NOT NULL AND e.state = 'enabled' AND (
      h.consecutive_failures >= e.auto_disable_after
      OR h.streak_to > now() - interval '1 hour' AND h.streak_from IS NOT NULL
        AND h.streak_to - greatest(h.streak_from, h.enabled_at) > interval '5 days'
        AND e.auto_disable_after <= (
          SELECT count(*) FILTER (WHERE attempt_count > 0 OR due_at < h.streak_to) FROM (
            SELECT attempt_count, due_at FROM queued_delivery
            WHERE endpoint_id = e.id ORDER BY seq LIMIT coalesce(e.auto_disable_after, 0)) oldest))
    LIMIT 100`;
}

/** Disables the endpoints that have failed enough, of those named or of all, and fails their waiting deliveries. */
export async function disableFailingEndpoints(runtime: Runtime, endpointIds?: string[]): Promise<void> {
  const among = endpointIds ? Prisma.sql`h.endpoint_id = ANY (${endpointIds}::text[])` : Prisma.sql`true`;
  for (const endpoint of await findToDisable(runtime.db, among)) {
    await queueTransaction(runtime, async (tx) => {
      await lockTenant(tx, endpoint);
      // Another worker, a success or an operator may have got there first.
      if ((await findToDisable(tx, Prisma.sql`e.id = ${endpoint.id}`)).length === 0) return;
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
