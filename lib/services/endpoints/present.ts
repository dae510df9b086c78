import { isLive, type StoredEndpoint } from "@/lib/db/endpoint-row";
import { maskHeaders } from "@/lib/domain/secrets/masking";
import type { Cipher } from "@/lib/platform/cipher";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import { openHeaders, storedSettings } from "./columns";

export function presentEndpoint(cipher: Cipher, row: StoredEndpoint): Endpoint {
  if (!isLive(row)) throw new Error(`Endpoint ${row.id} is deleted, and has no public form`);
  return {
    id: row.id,
    ...storedSettings(row, { url: row.url, headers: maskHeaders(openHeaders(cipher, row)) }),
    disabledReason: PUBLIC_STATUS[row.state].disabledReason,
    consecutiveFailures: row.health.consecutiveFailures,
    failingSince: row.health.failingSince?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
