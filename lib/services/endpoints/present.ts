import { maskHeaders } from "@/lib/domain/secrets/masking";
import type { Cipher } from "@/lib/platform/cipher";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { storedFilter } from "./columns";
import type { EndpointRow } from "./find";
import { openHeaders } from "./target";

export function presentEndpoint(cipher: Cipher, row: EndpointRow): Endpoint {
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
    payloadFormat: row.payloadFormat as Endpoint["payloadFormat"],
    retryPolicy: row.retryPolicy as Endpoint["retryPolicy"],
    autoDisableAfter: row.autoDisableAfter,
    timeoutSeconds: row.timeoutSeconds,
    maxConcurrency: row.maxConcurrency,
    rateLimitPerSecond: row.rateLimitPerSecond,
    ordered: row.ordered,
    status: row.status as Endpoint["status"],
    disabledReason: row.disabledReason as Endpoint["disabledReason"],
    consecutiveFailures: row.health?.consecutiveFailures ?? 0,
    failingSince: row.health?.failingSince?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
