import { isLive, type StoredEndpoint } from "@/lib/db/endpoint-row";
import { maskHeaders } from "@/lib/domain/secrets/masking";
import type { Cipher } from "@/lib/platform/cipher";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import { storedFilter } from "./columns";
import { openHeaders } from "./target";

export function presentEndpoint(cipher: Cipher, row: StoredEndpoint): Endpoint {
  if (!isLive(row)) throw new Error(`Endpoint ${row.id} is deleted, and has no public form`);
  return {
    id: row.id,
    url: row.url,
    allowHttp: row.allowHttp,
    externalId: row.externalId,
    tenant: row.tenant,
    description: row.description,
    eventTypes: row.eventTypes,
    filter: storedFilter(row),
    headers: maskHeaders(openHeaders(cipher, row)),
    payloadFormat: row.payloadFormat,
    retryPolicy: row.retryPolicy,
    autoDisableAfter: row.autoDisableAfter,
    timeoutSeconds: row.timeoutSeconds,
    maxConcurrency: row.maxConcurrency,
    rateLimitPerSecond: row.rateLimitPerSecond,
    ordered: row.ordered,
    ...PUBLIC_STATUS[row.state],
    consecutiveFailures: row.health.consecutiveFailures,
    failingSince: row.health.failingSince?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
