import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import type { TargetSpec } from "@/lib/outbound/sender";
import type { Cipher } from "@/lib/platform/cipher";

export function openHeaders(cipher: Cipher, endpoint: Pick<StoredEndpoint, "sealedHeaders">): Record<string, string> {
  return JSON.parse(cipher.open(endpoint.sealedHeaders));
}

/** Everything needed to send to an endpoint, decrypted. */
export function targetSpec(cipher: Cipher, endpoint: StoredEndpoint): TargetSpec {
  return {
    url: cipher.open(endpoint.sealedUrl),
    headers: openHeaders(cipher, endpoint),
    secrets: endpoint.secrets.map(({ sealed, ...times }) => ({
      value: sealed && cipher.open(sealed),
      ...times,
    })),
    timeoutSeconds: endpoint.timeoutSeconds,
    environment: endpoint.environment,
    allowHttp: endpoint.allowHttp,
    setByTenant: endpoint.urlSetByTenant,
  };
}
