import type { CreatedKey } from "@/lib/schemas/key";
import { curlCommand } from "./curl-command";

/** The reads that each need only one scope. */
const READS = {
  "events:read": "/v1/events",
  "webhooks:read": "/v1/webhook-deliveries",
  "endpoints:read": "/v1/webhooks",
  "metrics:read": "/api/metrics",
  admin: "/v1/audit-log",
};

/** A `curl` command that works with a new key: a publish if its scopes allow one. */
export function firstRequest(
  publicUrl: string,
  { key, scopes }: Pick<CreatedKey, "key" | "scopes">,
  { type = "hello.world", tenant }: { type?: string; tenant?: string } = {},
): string {
  const headers = { Authorization: `Bearer ${key}` };
  if (scopes.includes("events:write")) {
    const body = JSON.stringify({ type, tenant, data: { message: "Hello" } });
    return curlCommand({ method: "POST", url: `${publicUrl}/v1/events`, headers, body });
  }
  const path = Object.entries(READS).find(([scope]) => scopes.some((held) => held === scope))?.[1] ?? "/api/health";
  return curlCommand({ method: "GET", url: publicUrl + path, headers });
}
