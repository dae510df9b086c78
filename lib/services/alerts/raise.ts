import type { OwedAlert } from "@/lib/db/client";
import type { Runtime } from "@/lib/runtime/context";
import { environmentSchema, SYSTEM_TENANT, systemActor } from "@/lib/schemas/actor";
import { isRefusal } from "@/lib/schemas/errors";
import { publishEvent } from "../events/publish";
import { forgetAlerts, readOwedAlerts, storeDueAlerts } from "./outbox";

/**
 * Publishes the alerts that are owed, and only then forgets them. If a worker dies in between, or several raise the
 * same alert at once, the idempotency key makes one event of it. One at a time, so that they keep their order.
 */
export async function raiseAlerts(runtime: Runtime): Promise<boolean> {
  await storeDueAlerts(runtime.db);
  const { alerts, more } = await readOwedAlerts(runtime.db);
  for (const alert of alerts) await publishAlert(runtime, alert);
  await forgetAlerts(runtime.db, alerts);
  return more;
}

async function publishAlert(runtime: Runtime, alert: OwedAlert): Promise<void> {
  const { key, type, endpointId, environment, tenant, cause } = alert;
  const url = `${runtime.settings.publicUrl}/endpoints/${endpointId}${environment === "test" ? "?env=test" : ""}`;
  const data = { webhookId: endpointId, tenant, cause, url };
  const body = Buffer.from(JSON.stringify({ type, tenant: SYSTEM_TENANT, reference: endpointId, data }));
  try {
    await publishEvent({ runtime, actor: systemActor(environmentSchema.parse(environment)) }, body, key);
  } catch (error) {
    // A worker with another public URL raised it first.
    if (!isRefusal(error) || error.code !== "idempotency_key_reused") throw error;
  }
}
