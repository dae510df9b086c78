import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { OperatorError } from "@/lib/platform/operator-error";
import { type DatabaseUrl, oneOf } from "./url";

/** Where Debian, Red Hat and SUSE keep their authorities, and then Alpine and macOS. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;
const VERSIONS = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"] as const;
const UNKNOWN_AUTHORITY = /SELF_SIGNED_CERT|^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;
/** pg gives this error no code. */
const NO_TLS = "The server does not support SSL connections";
const REFUSED_BY_PG_HBA = "28000";

/** Whether to use TLS, for each try in turn. */
export function tlsTries({ sslMode, given }: DatabaseUrl, host: string): boolean[] {
  if (sslMode === "disable" || host.startsWith("/")) return [false];
  // Within one machine, TLS that nobody asked for would only slow every statement.
  if (sslMode === "allow" || (sslMode === "prefer" && !given.sslmode && LOOPBACK.test(host))) return [false, true];
  return sslMode === "prefer" ? [true, false] : [true];
}

export function offersNoTls(error: Error): boolean {
  return error.message === NO_TLS;
}

/** Whether the server might let the same user in with TLS turned the other way. */
export function refusesTransport(error: NodeJS.ErrnoException): boolean {
  return offersNoTls(error) || error.code === REFUSED_BY_PG_HBA || /^ERR_SSL_/.test(error.code ?? "");
}

/** Reads the files each time, so that a renewed certificate needs no restart. */
export function tlsOptions({ sslMode, given }: DatabaseUrl): ConnectionOptions {
  const file = (option: string, usualName: string) => readPem(option, given[option] || usualFile(usualName));
  const version = (option: string) => (given[option] ? oneOf(option, given[option], VERSIONS) : undefined);
  const ca = given.sslrootcert === "system" ? systemAuthorities() : file("sslrootcert", "root.crt");
  const verifies = sslMode.startsWith("verify") || (sslMode === "require" && ca !== undefined);
  // Anyone can get a certificate from a public authority, so with those only the name proves anything.
  const checksName = sslMode === "verify-full" || ca === undefined;
  return {
    ca,
    crl: file("sslcrl", "root.crl"),
    cert: file("sslcert", "postgresql.crt"),
    key: file("sslkey", "postgresql.key"),
    passphrase: given.sslpassword,
    minVersion: version("ssl_min_protocol_version"),
    maxVersion: version("ssl_max_protocol_version"),
    rejectUnauthorized: verifies,
    ...(!checksName && { checkServerIdentity: () => undefined }),
  };
}

/** What to change in the URL, if the error is about TLS. */
export function tlsCure(error: NodeJS.ErrnoException): string | undefined {
  if (offersNoTls(error)) return "Turn on its ssl setting or, on a network that you trust, use sslmode=disable.";
  if (UNKNOWN_AUTHORITY.test(error.code ?? "")) {
    return "Set sslrootcert in DATABASE_URL to a file with the certificate of the authority that signed the server's.";
  }
  if (error.code === "ERR_TLS_CERT_ALTNAME_INVALID") {
    return "Use a host name that the certificate has, or sslmode=verify-ca with the authority's sslrootcert.";
  }
  return undefined;
}

/** These files are the machine's. Without the comment, Turbopack would trace the whole project to find them. */
function exists(path: string): boolean {
  return existsSync(/* turbopackIgnore: true */ path);
}

function usualFile(name: string): string | undefined {
  const path = process.env.HOME && join(process.env.HOME, ".postgresql", name);
  return path && exists(path) ? path : undefined;
}

/** Without a bundle, Node's own authorities apply. */
function systemAuthorities(): string | undefined {
  const bundle = readPem("sslrootcert", process.env.SSL_CERT_FILE || SYSTEM_BUNDLES.find(exists));
  return bundle && `${bundle}\n${readPem("sslrootcert", process.env.NODE_EXTRA_CA_CERTS) ?? ""}`;
}

function readPem(option: string, path: string | undefined): string | undefined {
  if (!path) return undefined;
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw new OperatorError(`DATABASE_URL's ${option} must name a readable file: ${(error as Error).message}`);
  }
  if (!text.includes("-----BEGIN")) throw new OperatorError(`DATABASE_URL's ${option}, ${path}, is not a PEM file.`);
  return text;
}
