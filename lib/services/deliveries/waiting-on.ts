import type { Lane, Tx } from "@/lib/db/client";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import type { WaitingOn } from "@/lib/schemas/delivery";

const FRONT_ROWS = 2_000;

/** The first thing that must change before a pending delivery can be sent. */
export async function findWaitingOn(
  tx: Tx,
  delivery: { id: string; dueAt: Date },
  endpoint: StoredEndpoint,
  lane: Lane | null,
): Promise<WaitingOn> {
  if (endpoint.state !== "enabled") return { reason: "paused" };
  if (endpoint.ordered) {
    if (await tx.recovery.count({ where: { endpointId: endpoint.id, status: "running" } }))
      return { reason: "recovery" };
    const head = await tx.queuedDelivery.findFirst({
      where: { endpointId: endpoint.id },
      orderBy: { seq: "asc" },
      select: { id: true },
    });
    if (head && head.id !== delivery.id) return { reason: "order", deliveryId: head.id };
  }
  const now = new Date();
  const hold = lane?.holdUntil;
  if (hold && hold > now && hold > delivery.dueAt) return { reason: "hold", until: hold.toISOString() };
  if (delivery.dueAt > now) return { reason: "retry", until: delivery.dueAt.toISOString() };
  if (!lane) return { reason: "worker" };

  const paced = lane.workerId !== null || (lane.pacedUntil !== null && lane.pacedUntil > now);
  if (endpoint.rateLimitPerSecond !== null && paced) return { reason: "rateLimit", limit: endpoint.rateLimitPerSecond };
  if (lane.workerId === null) return { reason: "worker" };

  if (await tx.endpointHealth.count({ where: { endpointId: endpoint.id, failingSince: { not: null } } })) {
    return { reason: "failing" };
  }
  const full = (await countClaimed(tx, lane)) >= endpoint.maxConcurrency;
  return full ? { reason: "maxConcurrency", limit: endpoint.maxConcurrency } : { reason: "worker" };
}

/** Claims go to what was due first, so the front of the queue is enough, however long the rest is. */
async function countClaimed(tx: Tx, { endpointId, lease }: Lane): Promise<number> {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM unnest(ARRAY[false, true]) kind, LATERAL (
      SELECT claim FROM queued_delivery WHERE endpoint_id = ${endpointId} AND background = kind
      ORDER BY due_at LIMIT ${FRONT_ROWS}
    ) front
    WHERE claim = ${lease}`;
  return count;
}
