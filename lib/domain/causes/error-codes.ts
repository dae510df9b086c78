import type { Cause } from "@/lib/schemas/attempt";

/** The step that a request was at when it went wrong. */
export type Phase = "dns" | "connect" | "tls" | "wait" | "read";

export type Block = "BLOCKED_ADDRESS" | "BLOCKED_HTTP";

/** What an error code means. `error` is stored with the attempt, so it names no URL, host or address. */
export interface ErrorMeaning {
  cause: Cause;
  error: string;
  /** These two replace the cause's own, where the code tells more. */
  title?: string;
  fix?: string;
}

const TIMEOUT_TEXT = "The operation was aborted due to timeout";

const SELF_SIGNED = ["DEPTH_ZERO_SELF_SIGNED_CERT", "SELF_SIGNED_CERT_IN_CHAIN"];
const UNKNOWN_ISSUER = [
  "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
  "UNABLE_TO_GET_ISSUER_CERT",
  "UNABLE_TO_GET_ISSUER_CERT_LOCALLY",
];

const ROWS: [codes: string[], meaning: ErrorMeaning][] = [
  [["DEADLINE_DNS"], { cause: "dns", error: TIMEOUT_TEXT, title: "The name lookup ran out of time" }],
  [["DEADLINE_CONNECT", "DEADLINE_TLS"], { cause: "connect_timeout", error: TIMEOUT_TEXT }],
  [["DEADLINE_WAIT"], { cause: "timeout", error: TIMEOUT_TEXT }],
  [["BLOCKED_ADDRESS"], { cause: "destination_blocked", error: "The destination is not a public address" }],
  [
    ["BLOCKED_HTTP"],
    {
      cause: "destination_blocked",
      error: "Plain HTTP to a public address is not allowed",
      fix: "Use an https:// URL. For an old receiver that has none, an operator can allow plain HTTP (allowHttp).",
    },
  ],
  [["ENOTFOUND", "ENODATA"], { cause: "dns", error: "The host name has no address in DNS" }],
  [["ECONNREFUSED"], { cause: "connection_refused", error: "The connection was refused" }],
  [
    ["EHOSTUNREACH", "ENETUNREACH", "EHOSTDOWN", "ENETDOWN"],
    { cause: "connect_timeout", error: "There is no route to the receiver", title: "The receiver is out of reach" },
  ],
  [
    ["CERT_HAS_EXPIRED"],
    {
      cause: "tls_certificate",
      error: "The certificate has expired",
      title: "The TLS certificate has expired",
      fix: "Renew the certificate and reload the server. If renewal is automatic, find out why it stopped.",
    },
  ],
  [
    ["CERT_NOT_YET_VALID"],
    {
      cause: "tls_certificate",
      error: "The certificate is not valid yet",
      title: "The TLS certificate is not valid yet",
      fix: "Check the certificate's start date, and the clocks of the machine that issued it and of the sender.",
    },
  ],
  [
    SELF_SIGNED,
    {
      cause: "tls_certificate",
      error: "The certificate is self-signed, or comes from a self-signed authority",
      title: "The TLS certificate is self-signed",
      fix: "Use a certificate from a public authority. To trust a private one, the sender sets NODE_EXTRA_CA_CERTS.",
    },
  ],
  [
    ["ERR_TLS_CERT_ALTNAME_INVALID"],
    {
      cause: "tls_certificate",
      error: "The certificate is for a different host name",
      title: "The TLS certificate is for another host name",
      fix: "Add the URL's host name to the certificate, or register a URL with a name that the certificate covers.",
    },
  ],
  [
    UNKNOWN_ISSUER,
    {
      cause: "tls_certificate",
      error: "The certificate's issuer is unknown; an intermediate certificate is likely missing",
      title: "An intermediate TLS certificate is likely missing",
      fix: "Serve the full chain (often fullchain.pem). Browsers fetch a missing link by themselves; servers do not.",
    },
  ],
  [
    ["ERR_SSL_WRONG_VERSION_NUMBER", "ERR_SSL_PACKET_LENGTH_TOO_LONG"],
    {
      cause: "tls_protocol",
      error: "The port does not speak TLS",
      fix: "The port likely serves plain HTTP. Turn on TLS there, or register the port that has it.",
    },
  ],
  [["UND_ERR_HEADERS_OVERFLOW"], { cause: "invalid_response", error: "The reply's headers are too large" }],
  [
    ["EMFILE", "ENFILE", "ENOBUFS", "ENOMEM", "EADDRNOTAVAIL"],
    {
      cause: "sender_error",
      error: "The sender ran out of open files, ports or memory; the receiver is not at fault",
      title: "The sender ran out of resources",
      fix: "Nothing to change at the receiver. Raise the sender's limit on open files, or add workers.",
    },
  ],
  [["SENDER_FAULT"], { cause: "sender_error", error: "A fault in the sender stopped the attempt" }],
  [
    ["UND_ERR_INVALID_ARG", "UND_ERR_NOT_SUPPORTED"],
    {
      cause: "sender_error",
      error: "The request could not be built from the endpoint's settings",
      title: "The request could not be built",
      fix: "Check the endpoint's custom headers.",
    },
  ],
];

const MEANINGS = new Map(ROWS.flatMap(([codes, meaning]) => codes.map((code) => [code, meaning] as const)));

const RESET: ErrorMeaning = { cause: "connection_reset", error: "The connection was closed before a status arrived" };

const BY_PHASE: Record<Phase, ErrorMeaning> = {
  dns: { cause: "dns", error: "The name lookup failed" },
  connect: { cause: "connect_timeout", error: "The connection could not be opened" },
  tls: { cause: "tls_protocol", error: "The TLS handshake failed" },
  wait: RESET,
  read: RESET,
};

/** The codes of a connection that the other side, or something on the way, has dropped. */
export const CLOSED_CODES: ReadonlySet<string> = new Set(["UND_ERR_SOCKET", "ECONNRESET", "EPIPE", "ETIMEDOUT"]);

/** The codes of a certificate that leads to none of the authorities that the sender trusts. */
export const UNTRUSTED_CODES: ReadonlySet<string> = new Set([...SELF_SIGNED, ...UNKNOWN_ISSUER]);

export function knownError(code: string): ErrorMeaning | undefined {
  return MEANINGS.get(code);
}

export function meaningOfError(code: string, phase: Phase, certificateRefused: boolean): ErrorMeaning {
  const known = knownError(code);
  // c-ares reports a name server that is down as ECONNREFUSED, which says nothing about the receiver's port.
  if (known && !(phase === "dns" && known.cause === "connection_refused")) return known;
  if (certificateRefused) return { cause: "tls_certificate", error: "The certificate could not be verified" };
  if (code.startsWith("ERR_SSL_")) return BY_PHASE.tls;
  if (phase === "wait" && !CLOSED_CODES.has(code)) {
    return { cause: "invalid_response", error: "The reply is not valid HTTP" };
  }
  return BY_PHASE[phase];
}
