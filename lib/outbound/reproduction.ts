import { formatPayload } from "@/lib/domain/payload/format";
import { MASK, maskHeaders, maskUrl } from "@/lib/domain/secrets/masking";
import { redact } from "@/lib/domain/secrets/redaction";
import { curlCommand, quoted } from "@/lib/domain/shell/curl-command";
import type { Message } from "./render";
import { type Target, type TargetSpec, USER_AGENT } from "./target";

/** Shell lines that send a request as Hookwell does. Every secret in them is a mask to fill in. */
export function reproduction(
  spec: TargetSpec,
  { headers: fixed, sensitive, authenticator, signers, link }: Target,
  { event, format }: Pick<Message, "event" | "format">,
): string {
  const { body, contentType } = formatPayload(format, event);
  const shown = fixed
    .filter(([, value]) => value !== USER_AGENT)
    .map(([name, value]) => [name, sensitive.includes(value) ? MASK : value]);
  const headers = {
    "content-type": contentType,
    "webhook-event-type": event.type,
    ...Object.fromEntries(shown),
    ...maskHeaders(spec.headers),
  };
  const parts = [
    authenticator?.reproduce?.(),
    ...signers.map((signer, index) => signer.reproduce(index === 0 ? "SIGNATURE" : `SIGNATURE_${index + 1}`)),
    ...link.connectors.map((connector) => connector.reproduce?.()),
  ].filter((part) => part !== undefined);
  const curl = [
    curlCommand({ method: "POST", url: maskUrl(spec.url), headers }),
    ...parts.map(({ curlArguments }) => curlArguments),
    '--data-raw "$BODY" --include --globoff --path-as-is',
  ];
  return [
    `SECRET=${quoted(MASK)}`,
    `BODY=${quoted(redact(body.toString(), []))}`,
    `ID=${quoted(event.id)} TIME=$(date +%s)`,
    ...parts.flatMap(({ lines }) => lines),
    curl.join(" \\\n  "),
  ].join("\n");
}
