import { readEndpoints, type StoredEndpoint, type StoredHealth } from "@/lib/db/endpoint-row";
import type { Target } from "@/lib/outbound/sender";
import type { Runtime } from "@/lib/runtime/context";
import { targetSpec } from "@/lib/services/endpoints/target";

/** These can be large or are in the target already, and a worker holds thousands of lanes. */
type LeftOut = "eventTypes" | "filter" | "description" | "secrets" | "sealedUrl" | "sealedHeaders" | "health";

/** What a lane knows of its endpoint. */
export interface LaneEndpoint extends Omit<StoredEndpoint, LeftOut> {
  health: Pick<StoredHealth, "failingSince" | "lastSuccess" | "lastCause">;
  /** Null unless it is enabled. */
  target: Target | null;
}

/** One endpoint whose row cannot be decrypted must not stop the others. Its deliveries wait, and the log says why. */
function targetOf({ sender, cipher, log }: Runtime, row: StoredEndpoint): Target | null {
  if (row.state !== "enabled") return null;
  try {
    return sender.prepare(targetSpec(cipher, row));
  } catch (error) {
    log.error({ err: error, endpointId: row.id }, "Cannot send to this endpoint until it is saved again");
    return null;
  }
}

export async function loadEndpoints(runtime: Runtime, ids: string[]): Promise<LaneEndpoint[]> {
  const rows = await readEndpoints(runtime.db, { where: { id: { in: ids } } });
  return rows.map((row) => {
    const { eventTypes, filter, description, secrets, sealedUrl, sealedHeaders, health, ...kept } = row;
    const { failingSince, lastSuccess, lastCause } = health;
    return { ...kept, health: { failingSince, lastSuccess, lastCause }, target: targetOf(runtime, row) };
  });
}
