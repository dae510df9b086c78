import type { Tx } from "@/lib/db/client";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { isLaneBlocked } from "@/lib/queue/lanes/block";
import { readFirstQueued } from "@/lib/queue/reads/head";
import { countClaimed, type StoredLane } from "@/lib/queue/reads/lane";
import type { WaitingOn } from "@/lib/schemas/delivery";

/** The first thing that must change before a pending delivery can be sent. Null if it is about to be canceled. */
export async function findWaitingOn(
  tx: Tx,
  delivery: { id: string; dueAt: Date },
  endpoint: StoredEndpoint,
  lane: StoredLane | null,
): Promise<WaitingOn | null> {
  if (endpoint.state === "deleted") return null;
  if (endpoint.state !== "enabled") return { reason: "paused" };
  if (await isLaneBlocked(tx, endpoint.id)) return { reason: "recovery" };
  if (endpoint.ordered) {
    const head = await readFirstQueued(tx, endpoint.id);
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
