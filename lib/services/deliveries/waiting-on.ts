import type { Endpoint, Lane, Tx } from "@/lib/db/client";
import type { WaitingOn } from "@/lib/schemas/delivery";

type Limits = Pick<Endpoint, "id" | "status" | "ordered" | "maxConcurrency" | "rateLimitPerSecond">;

/** The first thing that must change before a pending delivery can be sent. */
export async function findWaitingOn(
  tx: Tx,
  delivery: { id: string; dueAt: Date },
  endpoint: Limits,
  lane: Lane | null,
): Promise<WaitingOn> {
  if (endpoint.status !== "enabled") return { reason: "paused" };
  if (endpoint.ordered) {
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
  // A lane's holder starts everything that is due, as far as the endpoint's slots go.
  if (lane.workerId !== null && !endpoint.ordered) return { reason: "maxConcurrency", limit: endpoint.maxConcurrency };
  return { reason: "worker" };
}
