import type { SendingEndpoint } from "@/lib/db/endpoint-row";
import type { TargetSpec } from "@/lib/outbound/sender";
import type { Cipher } from "@/lib/platform/cipher";
import type { SettingName } from "@/lib/schemas/endpoint";
import { openHeaders } from "./columns";

/** These only describe the endpoint, choose its events and their format, or tell the worker when to send. */
type NotForSender =
  | "externalId"
  | "tenant"
  | "description"
  | "eventTypes"
  | "filter"
  | "payloadFormat"
  | "retryPolicy"
  | "autoDisableAfter"
  | "maxConcurrency"
  | "rateLimitPerSecond"
  | "ordered"
  | "status";

/** Everything needed to send to an endpoint, decrypted. */
export function targetSpec(cipher: Cipher, endpoint: SendingEndpoint): TargetSpec {
  // Each setting is either in `NotForSender`, or here and in `TargetSpec`.
  const settings: Required<Pick<TargetSpec, Exclude<SettingName, NotForSender>>> = {
    url: cipher.open(endpoint.sealedUrl),
    allowHttp: endpoint.allowHttp,
    headers: openHeaders(cipher, endpoint),
    timeoutSeconds: endpoint.timeoutSeconds,
  };
  return {
    ...settings,
    secrets: endpoint.secrets.map(({ sealed, ...times }) => ({
      value: sealed && cipher.open(sealed),
      ...times,
    })),
    environment: endpoint.environment,
    setByTenant: endpoint.urlSetByTenant,
  };
}
