import type { StoredDelivery } from "@/lib/history/deliveries/read";
import { idTime } from "@/lib/platform/ids";
import { type Actor, can } from "@/lib/schemas/actor";
import type { Delivery } from "@/lib/schemas/delivery";

export function presentDelivery(actor: Actor, row: StoredDelivery): Delivery {
  const latest = row.attempts.at(-1);
  return {
    id: row.id,
    eventId: row.eventId,
    eventType: row.eventType,
    tenant: row.tenant,
    ...(can(actor, "endpoints.read") && { webhookId: row.endpointId }),
    status: row.status,
    payloadFormat: row.payloadFormat,
    replayed: row.replayed,
    replayOf: row.replayOf,
    attemptCount: row.attempts.length,
    nextAttemptAt: row.status === "pending" && row.dueAt ? row.dueAt.toISOString() : null,
    responseStatus: latest?.statusCode ?? null,
    responsePreview: latest?.preview ?? null,
    cause: latest?.cause ?? null,
    attempts: row.attempts.map(({ at, statusCode, error, cause, durationMs, timings }, index) => ({
      number: index + 1,
      at: new Date(at).toISOString(),
      statusCode,
      error,
      cause,
      durationMs,
      timings,
    })),
    createdAt: idTime(row.id).toISOString(),
  };
}
