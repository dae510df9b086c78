import { OperatorError } from "@/lib/platform/operator-error";

const SSL_MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] as const;
export type SslMode = (typeof SSL_MODES)[number];

/** What a database URL asks for. Its options mean what they mean to psql, and docs/database.md lists them. */
export interface DatabaseUrl {
  /** The URL with only the options that pg reads as psql does. */
  address: string;
  sslMode: SslMode;
  channelBinding: "disable" | "prefer" | "require";
  connectTimeoutMs: number | undefined;
  schema: string | undefined;
  /** The `search_path` among the URL's `options`. */
  searchPath: string | undefined;
  /** The rest of them. A pooler may refuse a connection that sends any. */
  serverOptions: string;
  /** Every option, by psql's name for it. */
  given: Record<string, string | undefined>;
}

const LEFT_TO_PG = ["host", "port", "user", "password", "application_name", "sslnegotiation"];

const TLS_OPTIONS =
  /^ssl(mode|rootcert|cert|key|password|crl|negotiation|sni|compression|accept|_m(in|ax)_protocol_version)?$/;

/** Ignoring one of these would lead to another server, or make a weaker connection than was asked for. */
const CURE_FOR_UNSUPPORTED: Record<string, string> = {
  service: "Write the service's settings in the URL.",
  passfile: "Put the password in the URL or in PGPASSWORD.",
  hostaddr: "Give the address as the host.",
  requirepeer: "Remove it.",
  "gssencmode=require": "Use sslmode=verify-full.",
  "target_session_attrs=read-only": "Hookwell needs a server that it can write to.",
  "target_session_attrs=standby": "Hookwell needs a server that it can write to.",
};

/** Other clients' ways to say `sslmode`, which providers' URLs carry too. */
const SSL_MODE_ALIASES: Record<string, SslMode> = {
  "sslmode=no-verify": "require",
  "ssl=true": "require",
  "ssl=no-verify": "require",
  "ssl=1": "verify-full",
  "ssl=0": "disable",
  "ssl=false": "disable",
  "sslaccept=strict": "verify-full",
};

const SEARCH_PATH_OPTION = /(?:^|\s)(?:-c\s*|--)search[_-]path=((?:\\.|\S)*)/gi;

export function readDatabaseUrl(url: string, env: Record<string, string | undefined> = process.env): DatabaseUrl {
  // Not `new URL`, which refuses the empty host of a URL for a Unix socket.
  const [, server = "", path = "", query = ""] = url.match(/^(\w+:\/\/[^/?#]*)([^?#]*)\??([^#]*)/) ?? [];
  const pairs = [...new URLSearchParams(query)].filter(([, value]) => value !== "");
  for (const [name, value] of pairs) refuseUnsupported(name, value);
  const given: DatabaseUrl["given"] = Object.fromEntries(pairs);
  if ((given.host ?? server.split("@").at(-1))?.includes(",")) {
    throw new OperatorError("DATABASE_URL may name only one host. Use an address that always leads to the primary.");
  }
  const { schema } = given;
  if (schema && (Buffer.byteLength(schema) > 63 || schema.includes('"'))) {
    throw new OperatorError("DATABASE_URL's schema must be a name of up to 63 bytes, without a double quote.");
  }
  // The embedded database's URL says this, and variables that are meant for another server must not break it.
  if (given.sslmode !== "disable") {
    if (!given.ssl) given.sslmode ??= env.PGSSLMODE || undefined;
    given.sslrootcert ??= env.PGSSLROOTCERT;
    given.sslcert ??= env.PGSSLCERT;
    given.sslkey ??= env.PGSSLKEY;
    given.channel_binding ??= env.PGCHANNELBINDING || undefined;
  }
  const options = given.options ?? env.PGOPTIONS ?? "";
  const database = given.dbname ? `/${encodeURI(given.dbname)}` : path;
  return {
    address: `${server}${database}?${new URLSearchParams(pairs.filter(([name]) => LEFT_TO_PG.includes(name)))}`,
    sslMode: sslMode(given),
    channelBinding: oneOf("channel_binding", given.channel_binding ?? "disable", ["disable", "prefer", "require"]),
    connectTimeoutMs: connectTimeoutMs(given.connect_timeout ?? "0"),
    schema,
    searchPath: [...options.matchAll(SEARCH_PATH_OPTION)].at(-1)?.[1]?.replace(/\\(.)/g, "$1"),
    serverOptions: options.replace(SEARCH_PATH_OPTION, "").trim(),
    given,
  };
}

function refuseUnsupported(name: string, value: string): void {
  const unsupported = Object.entries(CURE_FOR_UNSUPPORTED).find(([key]) => key === name || key === `${name}=${value}`);
  if (unsupported) throw new OperatorError(`DATABASE_URL's ${unsupported[0]} is not supported. ${unsupported[1]}`);
  if (/^ssl/i.test(name) && !TLS_OPTIONS.test(name)) {
    throw new OperatorError(
      `DATABASE_URL's ${name} is not supported. Use sslmode, sslrootcert, sslcert, sslkey, sslpassword or sslcrl.`,
    );
  }
}

function sslMode(given: DatabaseUrl["given"]): SslMode {
  const alias = (name: string) => SSL_MODE_ALIASES[`${name}=${given[name]}`];
  const direct = given.sslnegotiation === "direct";
  // psql would prefer TLS even here, and so go on in the clear when the certificate that was asked for is wrong.
  const unsaid = given.sslrootcert || given.sslcert || direct ? "verify-full" : "prefer";
  const said = alias("sslaccept") ?? alias("sslmode") ?? given.sslmode ?? alias("ssl") ?? given.ssl;
  const mode = oneOf("sslmode", said ?? unsaid, SSL_MODES);
  if (given.sslrootcert === "system" && mode !== "verify-full") {
    throw new OperatorError(`DATABASE_URL's sslrootcert=system needs sslmode=verify-full, not ${mode}.`);
  }
  if (direct && SSL_MODES.indexOf(mode) < SSL_MODES.indexOf("require")) {
    throw new OperatorError(`DATABASE_URL's sslnegotiation=direct needs sslmode=require or stronger, not ${mode}.`);
  }
  return mode;
}

function connectTimeoutMs(seconds: string): number | undefined {
  if (!/^\d{1,6}$/.test(seconds)) throw new OperatorError("DATABASE_URL's connect_timeout must be whole seconds.");
  return Number(seconds) * 1_000 || undefined;
}

export function oneOf<const Value extends string>(name: string, value: string, allowed: readonly Value[]): Value {
  const found = allowed.find((candidate) => candidate === value);
  if (!found) throw new OperatorError(`DATABASE_URL's ${name} must be one of ${allowed.join(", ")}.`);
  return found;
}
