import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const MIGRATIONS_FOLDER = join(import.meta.dirname, "prisma/migrations");
const MIGRATIONS = readdirSync(MIGRATIONS_FOLDER)
  .filter((name) => /^\d+_/.test(name))
  .map((name) => ({ name, sql: readFileSync(join(MIGRATIONS_FOLDER, name, "migration.sql"), "utf8") }));

// Next calls home in three ways. `agentUpgrade` below is one, and telemetry has only this switch.
process.env.NEXT_TELEMETRY_DISABLED = "1";
// Its look for a newer version in development has none. It takes any registry that starts with "http", and this is no URL.
if (process.env.NODE_ENV === "development") process.env.npm_config_registry = "http-nowhere";

/** The content security policy needs a nonce for each page, so proxy.ts sets that one. */
const SECURITY_HEADERS = {
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "permissions-policy": "camera=(), microphone=(), geolocation=()",
};

/** @type {import("next").NextConfig} */
export default {
  outputFileTracingRoot: import.meta.dirname,
  env: { HOOKWELL_MIGRATIONS: JSON.stringify(MIGRATIONS) },
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  allowedDevOrigins: ["127.0.0.1"],
  images: { unoptimized: true },
  // `npm run check` does this, so that a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: { agentUpgrade: false, optimizePackageImports: ["radix-ui"], serverActions: { bodySizeLimit: "2mb" } },
  headers: async () => [
    { source: "/:path*", headers: Object.entries(SECURITY_HEADERS).map(([key, value]) => ({ key, value })) },
  ],
};
