import { readEndpointsForSending, type SendingEndpoint } from "@/lib/db/endpoint-row";
import type { Target } from "@/lib/outbound/sender";
import type { Runtime } from "@/lib/runtime/context";
import { targetSpec } from "@/lib/services/endpoints/target";

/** What a lane knows of its endpoint. What was sealed is in the target. */
export interface LaneEndpoint extends Omit<SendingEndpoint, "secrets" | "sealedUrl" | "sealedHeaders"> {
  /** Null unless it is enabled. */
  target: Target | null;
}

/** One endpoint whose row cannot be decrypted must not stop the others. Its deliveries wait, and the log says why. */
function targetOf({ sender, cipher, log }: Runtime, row: SendingEndpoint): Target | null {
  if (row.state !== "enabled") return null;
  try {
    return sender.prepare(targetSpec(cipher, row));
  } catch (error) {
    log.error({ err: error, endpointId: row.id }, "Cannot send to this endpoint until it is saved again");
    return null;
  }
}

export async function loadEndpoints(runtime: Runtime, ids: string[]): Promise<LaneEndpoint[]> {
  return (await readEndpointsForSending(runtime.db, ids)).map((row) => {
    const { secrets, sealedUrl, sealedHeaders, ...kept } = row;
    return Object.assign(kept, { target: targetOf(runtime, row) });
  });
}
