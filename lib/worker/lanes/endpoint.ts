import type { Endpoint, EndpointHealth } from "@/lib/db/client";
import type { Target } from "@/lib/outbound/sender";
import type { Runtime } from "@/lib/runtime/context";
import type { RetryPolicy } from "@/lib/schemas/endpoint";
import { targetSpec } from "@/lib/services/endpoints/target";
import type { Limits } from "./throttle";

/** What a lane knows of its endpoint. */
export interface LaneEndpoint extends Limits {
  id: string;
  environment: string;
  tenant: string;
  version: number;
  /** Null while it is disabled or deleted. */
  target: Target | null;
  retryPolicy: RetryPolicy;
  timeoutSeconds: number;
  cutoffSeq: number;
  health: Pick<EndpointHealth, "failingSince" | "lastSuccess" | "lastCause">;
}

const NO_HISTORY = { failingSince: null, lastSuccess: null, lastCause: null };

/** One endpoint whose row cannot be decrypted must not stop the others. Its deliveries wait, and the log says why. */
function targetOf({ sender, cipher, log }: Runtime, row: Endpoint): Target | null {
  if (row.status !== "enabled" || row.deletedAt) return null;
  try {
    return sender.prepare(targetSpec(cipher, row));
  } catch (error) {
    log.error({ err: error, endpointId: row.id }, "Cannot send to this endpoint until it is saved again");
    return null;
  }
}

export async function loadEndpoints(runtime: Runtime, ids: string[]): Promise<LaneEndpoint[]> {
  const rows = await runtime.db.endpoint.findMany({
    where: { id: { in: ids } },
    include: { health: { select: { failingSince: true, lastSuccess: true, lastCause: true } } },
  });
  return rows.map((row) => ({
    id: row.id,
    environment: row.environment,
    tenant: row.tenant,
    version: row.version,
    target: targetOf(runtime, row),
    retryPolicy: row.retryPolicy as RetryPolicy,
    timeoutSeconds: row.timeoutSeconds,
    maxConcurrency: row.maxConcurrency,
    rateLimitPerSecond: row.rateLimitPerSecond,
    ordered: row.ordered,
    cutoffSeq: Number(row.cutoffSeq),
    health: row.health ?? NO_HISTORY,
  }));
}
