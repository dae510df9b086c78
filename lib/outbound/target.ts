import { createSecretKey, type KeyObject } from "node:crypto";
import { unescape as percentDecode } from "node:querystring";
import { maskUrl } from "@/lib/domain/secrets/masking";
import { VERSION } from "@/lib/platform/version";
import type { Destination, Route } from "./connect/destination";

export interface TargetSpec extends Destination {
  headers: Record<string, string>;
  /** A retired secret has no value. */
  secrets: { value: string | null; createdAt: number; expiresAt: number | null }[];
  timeoutSeconds: number;
}

/** An endpoint, made ready to send to. */
export interface Target {
  route: Route;
  path: string;
  /** The headers that every request has, names and values in turn. */
  headers: string[];
  signers: { key: KeyObject; expiresAt: number }[];
  secrets: TargetSpec["secrets"];
  timeoutMs: number;
  /** What must not be stored if the receiver echoes it. */
  sensitive: string[];
  /** Most receivers give the same short reply every time, which need be redacted only once. */
  usualReply: { body: Buffer; preview: string | null } | null;
}

const SECRET_PREFIX = /^whsec_/;

export function prepareTarget(spec: TargetSpec, route: Route): Target {
  const url = new URL(spec.url);
  const credentials = [url.username, url.password].map((part) => percentDecode(part));
  const basic = url.username || url.password ? `Basic ${Buffer.from(credentials.join(":")).toString("base64")}` : null;

  const headers = new Map<string, [string, string]>([["user-agent", ["user-agent", `Hookwell/${VERSION}`]]]);
  if (basic) headers.set("authorization", ["authorization", basic]);
  for (const header of Object.entries(spec.headers)) headers.set(header[0].toLowerCase(), header);

  const usable = spec.secrets.flatMap(({ value, expiresAt }) =>
    value ? [{ base64: value.replace(SECRET_PREFIX, ""), expiresAt }] : [],
  );
  const headerValues = [...Object.values(spec.headers), basic ?? ""].map((value) => value.trim());
  const sensitive = [
    ...usable.map(({ base64 }) => base64),
    ...headerValues.flatMap((value) => [value, value.replace(/^(?:Basic|Bearer|Token) +/i, "")]),
    ...[url.username, url.password, ...maskedParts(url)].flatMap((part) => [part, percentDecode(part)]),
  ];
  return {
    route,
    path: requestPath(spec.url, url),
    headers: [...headers.values()].flat(),
    signers: usable.map(({ base64, expiresAt }) => ({
      key: createSecretKey(base64, "base64"),
      expiresAt: expiresAt ?? Number.POSITIVE_INFINITY,
    })),
    secrets: spec.secrets,
    timeoutMs: spec.timeoutSeconds * 1000,
    sensitive: [...new Set(sensitive)].filter(Boolean),
    usualReply: null,
  };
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
