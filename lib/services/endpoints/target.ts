import type { Endpoint } from "@/lib/db/client";
import type { TargetSpec } from "@/lib/outbound/sender";
import type { Cipher } from "@/lib/platform/cipher";
import type { Environment } from "@/lib/schemas/actor";
import type { StoredSecret } from "@/lib/schemas/endpoint";

/** Newest first. The first is the current one. */
export function storedSecrets(endpoint: Pick<Endpoint, "secrets">): StoredSecret[] {
  return endpoint.secrets as unknown as StoredSecret[];
}

export function openHeaders(cipher: Cipher, endpoint: Pick<Endpoint, "sealedHeaders">): Record<string, string> {
  return JSON.parse(cipher.open(endpoint.sealedHeaders));
}

/** Everything needed to send to an endpoint, decrypted. */
export function targetSpec(cipher: Cipher, endpoint: Endpoint): TargetSpec {
  return {
    url: cipher.open(endpoint.sealedUrl),
    headers: openHeaders(cipher, endpoint),
    secrets: storedSecrets(endpoint).map(({ sealed, ...times }) => ({
      value: sealed && cipher.open(sealed),
      ...times,
    })),
    timeoutSeconds: endpoint.timeoutSeconds,
    environment: endpoint.environment as Environment,
    allowHttp: endpoint.allowHttp,
    setByTenant: endpoint.urlSetByTenant,
  };
}
