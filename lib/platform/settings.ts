import { resolve } from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { OperatorError } from "./operator-error";

export interface Settings {
  port: number;
  host: string;
  databaseUrl: string;
  dataDir: string;
  secret: string;
  rootKey: string | null;
  allowNetworks: string[];
  dispatch: boolean;
  cronSecret: string | null;
  /** An origin, with no slash at the end. */
  publicUrl: string;
  trustedProxies: string[];
  /** What a server is to store, or null to leave what is stored. Only the stored retention takes effect. */
  retentionDays: number | null;
  payloadRetentionDays: number | null;
  logLevel: (typeof LOG_LEVELS)[number];
}

type Derived = "databaseUrl" | "secret" | "publicUrl";

/** What the environment says. The embedded database and the listening socket fill in the rest. */
export type Configuration = Omit<Settings, Derived> & Record<Derived, string | null>;

/** The variable in which the server passes its settings, as JSON, to the dashboard's process. */
export const HANDED_OVER_SETTINGS = "HOOKWELL_INTERNAL_SETTINGS";

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;
const MAX_DAYS = 36_500;

const decimal = (pattern: RegExp, fits: (value: number) => boolean, cure: string) =>
  z.string().regex(pattern, cure).transform(Number).pipe(z.number(cure).refine(fits, cure));

const days = decimal(
  /^\d*\.?\d+$/,
  (value) => value > 0 && value <= MAX_DAYS,
  `must be a number of days above 0 and at most ${MAX_DAYS}, such as 30 or 0.5`,
);

const networks = z
  .string()
  .transform((list) => list.split(",").flatMap((entry) => entry.trim() || []))
  .pipe(
    z.array(
      z.union([z.cidrv4(), z.cidrv6()], {
        error: ({ input }) => `has "${input}", which is not a network such as 10.0.0.0/8, 127.0.0.1/32 or ::1/128`,
      }),
    ),
  );

const origin = z
  .url({ protocol: /^https?$/, abort: true, error: "must be a URL such as https://hooks.example.com" })
  .transform((text) => new URL(text))
  .refine((url) => url.href === `${url.origin}/`, "must have only a scheme, a host and a port, with no path")
  .transform((url) => url.origin);

/** PostgreSQL allows a URL with a user and no host, for a Unix socket, which the URL standard does not. */
const isPostgresUrl = (text: string) =>
  /^postgres(ql)?:\/\//.test(text) && URL.canParse(text.replace("@/", "@socket/"));

const variables = z.object({
  PORT: decimal(/^\d+$/, (port) => port <= 65_535, "must be a whole number from 0 to 65535").default(3000),
  HOST: z
    .union([z.ipv4(), z.ipv6(), z.hostname()], "must be an address to listen on, such as 127.0.0.1 or 0.0.0.0")
    .default("127.0.0.1"),
  DATABASE_URL: z
    .string()
    .refine(isPostgresUrl, "must be like postgres://user:password@host:5432/database, its password percent-encoded")
    .optional(),
  HOOKWELL_DATA_DIR: z.string().default(() => envPaths("hookwell", { suffix: "" }).data),
  HOOKWELL_SECRET: z.string().min(32, "must have 32 characters or more: try `openssl rand -hex 32`").optional(),
  HOOKWELL_ROOT_KEY: z
    .string()
    .regex(/^hw_live_[!-~]{32,}$/, "must be hw_live_ followed by 32 or more visible ASCII characters")
    .optional(),
  HOOKWELL_ALLOW_NETWORKS: networks.default([]),
  HOOKWELL_DISPATCH: z.enum(["on", "off"], "must be on or off").default("on"),
  CRON_SECRET: z
    .string()
    .regex(/^[ -~]+$/, "must be ASCII text, as it is sent in a header")
    .optional(),
  HOOKWELL_PUBLIC_URL: origin.optional(),
  HOOKWELL_TRUSTED_PROXIES: networks.default([]),
  HOOKWELL_RETENTION_DAYS: days.optional(),
  HOOKWELL_PAYLOAD_RETENTION_DAYS: days.optional(),
  HOOKWELL_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(", ")}`).default("info"),
});

/** Throws one error that names every bad setting. An empty value counts as unset. */
export function readConfiguration(env: Record<string, string | undefined>): Configuration {
  const given = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]));
  const { data, error } = variables.safeParse(given);
  const problems = (error?.issues ?? []).map((issue) => `${String(issue.path[0])} ${issue.message}`);
  if (given.DATABASE_URL && !given.HOOKWELL_SECRET) {
    problems.push("HOOKWELL_SECRET is required with DATABASE_URL: make one with `openssl rand -hex 32` and keep it");
  }
  if (!data || problems.length > 0) throw new OperatorError(problems.join("\n"));
  return {
    port: data.PORT,
    host: data.HOST,
    databaseUrl: data.DATABASE_URL ?? null,
    dataDir: resolve(data.HOOKWELL_DATA_DIR),
    secret: data.HOOKWELL_SECRET ?? null,
    rootKey: data.HOOKWELL_ROOT_KEY ?? null,
    allowNetworks: data.HOOKWELL_ALLOW_NETWORKS,
    dispatch: data.HOOKWELL_DISPATCH === "on",
    cronSecret: data.CRON_SECRET ?? null,
    publicUrl: data.HOOKWELL_PUBLIC_URL ?? null,
    trustedProxies: data.HOOKWELL_TRUSTED_PROXIES,
    retentionDays: data.HOOKWELL_RETENTION_DAYS ?? null,
    payloadRetentionDays: data.HOOKWELL_PAYLOAD_RETENTION_DAYS ?? null,
    logLevel: data.HOOKWELL_LOG_LEVEL,
  };
}

export function completeSettings(
  configuration: Configuration,
  database: Pick<Settings, "databaseUrl" | "secret">,
): Settings {
  const { databaseUrl, secret } = database;
  return { ...configuration, databaseUrl, secret, publicUrl: configuration.publicUrl ?? localUrl(configuration) };
}

/** Where this machine reaches the server. */
export function localUrl({ host, port }: Pick<Settings, "host" | "port">): string {
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : host;
  return new URL(`http://${name.includes(":") ? `[${name}]` : name}:${port}`).origin;
}
