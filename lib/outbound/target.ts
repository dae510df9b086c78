import { unescape as percentDecode } from "node:querystring";
import { maskUrl } from "@/lib/domain/secrets/masking";
import { VERSION } from "@/lib/platform/version";
import type { AuthenticationMethod, Authenticator } from "./authenticate/authenticator";
import { AUTHENTICATORS } from "./authenticate/table";
import type { Destination } from "./connect/destination";
import type { Link, LinkTo } from "./connect/link";
import type { SignatureScheme, Signer } from "./sign/signer";
import { SIGNERS } from "./sign/table";

export const USER_AGENT = `Hookwell/${VERSION}`;

/** An endpoint's settings for sending, decrypted. */
export interface TargetSpec extends Destination {
  headers: Record<string, string>;
  /** A retired secret has no value. */
  secrets: { value: string | null; createdAt: number; expiresAt: number | null }[];
  timeoutSeconds: number;
}

/** An endpoint, made ready to send to. */
export interface Target {
  path: string;
  /** The headers that every request has. */
  headers: [name: string, value: string][];
  authenticator: Authenticator | null;
  signers: Signer[];
  link: Link;
  secrets: TargetSpec["secrets"];
  timeoutMs: number;
  /** What must not be stored if the receiver echoes it. */
  sensitive: string[];
  /** Most receivers give the same short reply every time, which need be redacted only once. */
  usualReply: { body: Buffer; preview: string | null } | null;
}

export function prepareTarget(spec: TargetSpec, linkTo: LinkTo): Target {
  const url = new URL(spec.url);
  const headers = new Map<string, [string, string]>([["user-agent", ["user-agent", USER_AGENT]]]);
  for (const header of Object.entries(spec.headers)) headers.set(header[0].toLowerCase(), header);

  const signers = Object.values<SignatureScheme>(SIGNERS).flatMap((scheme) => scheme(spec));
  const headerValues = Object.values(spec.headers).map((value) => value.trim());
  const sensitive = [
    ...signers.flatMap((signer) => signer.sensitive),
    ...headerValues.flatMap((value) => [value, value.replace(/^(?:Basic|Bearer|Token) +/i, "")]),
    ...[url.username, url.password, ...maskedParts(url)].flatMap((part) => [part, percentDecode(part)]),
  ];
  return {
    path: requestPath(spec.url, url),
    headers: [...headers.values()],
    authenticator: authenticatorFor(spec, linkTo),
    signers,
    link: linkTo(spec),
    secrets: spec.secrets,
    timeoutMs: spec.timeoutSeconds * 1000,
    sensitive: [...new Set(sensitive)].filter(Boolean),
    usualReply: null,
  };
}

function authenticatorFor(spec: TargetSpec, linkTo: LinkTo): Authenticator | null {
  for (const method of Object.values<AuthenticationMethod>(AUTHENTICATORS)) {
    const authenticator = method(spec, linkTo);
    if (authenticator) return authenticator;
  }
  return null;
}

/** As given, since `URL` would resolve dots and escape quotes. Only what cannot be in a request line is escaped. */
function requestPath(given: string, parsed: URL): string {
  const path = /^https?:\/\/[^/?#\\]+(\/[^#]*)/i.exec(given.trim())?.[1] ?? parsed.pathname + parsed.search;
  return path.toWellFormed().replace(/[^\x21-\x7e]+/g, encodeURIComponent);
}

/** The path segments and query values that are masked when the URL is read. */
function maskedParts({ origin, pathname, search }: URL): string[] {
  const masked = maskUrl(origin + pathname);
  const segments = pathname.split("/").filter((segment) => !masked.includes(segment));
  return [...segments, ...search.split(/[?&]/).map((parameter) => parameter.slice(parameter.indexOf("=") + 1))];
}
