import { MASK } from "@/lib/domain/secrets/masking";
import { curlCommand, quoted } from "./curl-command";

export interface RequestSketch {
  /** Masked, as are the header values. */
  url: string;
  headers: Record<string, string>;
  eventId: string;
  eventType: string;
  contentType: string;
  body: string;
}

/** Shell lines that sign and send a request as Hookwell does. Every secret in them is a mask to fill in. */
export function reproduction({ url, headers, eventId, eventType, contentType, body }: RequestSketch): string {
  const fixed = { "content-type": contentType, "webhook-event-type": eventType, ...headers };
  return [
    `SECRET=${quoted(MASK)}`,
    `BODY=${quoted(body)}`,
    `ID=${quoted(eventId)} TIME=$(date +%s)`,
    `KEY=$(printf %s "\${SECRET#whsec_}" | openssl base64 -d -A | od -An -v -tx1 | tr -d ' \\n')`,
    'SIGNATURE=$(printf %s "$ID.$TIME.$BODY" | openssl dgst -sha256 -mac HMAC -macopt "hexkey:$KEY" -binary | openssl base64 -A)',
    `${curlCommand({ method: "POST", url, headers: fixed })} \\`,
    '  -H "webhook-id: $ID" -H "webhook-timestamp: $TIME" -H "webhook-signature: v1,$SIGNATURE" \\',
    '  --data-raw "$BODY" --include --globoff --path-as-is',
  ].join("\n");
}
