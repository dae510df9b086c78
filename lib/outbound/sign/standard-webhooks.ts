import { createHmac, createSecretKey } from "node:crypto";
import type { ShellPart } from "@/lib/outbound/stage";
import type { SignatureScheme, Signer } from "./signer";

const SECRET_PREFIX = /^whsec_/;

/** Standard Webhooks, which every endpoint gets: one signature for each secret that still signs. */
export const standardWebhooks: SignatureScheme = ({ secrets }) => {
  const keys = secrets.flatMap(({ value, expiresAt }) => {
    if (!value) return [];
    const base64 = value.replace(SECRET_PREFIX, "");
    return { base64, key: createSecretKey(base64, "base64"), expiresAt: expiresAt ?? Number.POSITIVE_INFINITY };
  });
  const signer: Signer = {
    sensitive: keys.map(({ base64 }) => base64),
    sign({ id, timestamp, body }, now) {
      const digests: string[] = [];
      let signature = "";
      for (const { key, expiresAt } of keys) {
        if (expiresAt <= now) continue;
        const digest = createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64");
        digests.push(digest);
        signature += signature ? ` v1,${digest}` : `v1,${digest}`;
      }
      return {
        headers: ["webhook-id", id, "webhook-timestamp", timestamp, "webhook-signature", signature],
        sensitive: digests,
      };
    },
    reproduce,
  };
  return [signer];
};

function reproduce(variable: string): ShellPart {
  return {
    lines: [
      `KEY=$(printf %s "\${SECRET#whsec_}" | openssl base64 -d -A | od -An -v -tx1 | tr -d ' \\n')`,
      `${variable}=$(printf %s "$ID.$TIME.$BODY" | openssl dgst -sha256 -mac HMAC -macopt "hexkey:$KEY" -binary | openssl base64 -A)`,
    ],
    curlArguments: `-H "webhook-id: $ID" -H "webhook-timestamp: $TIME" -H "webhook-signature: v1,$${variable}"`,
  };
}
