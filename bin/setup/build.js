import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeClientTypes } from "./client-types.js";
import { runTool } from "./run.js";

const SHARED_SOURCES = ["package.json", "package-lock.json", "tsconfig.json", "bin/setup", "prisma", "lib"];

export const prisma = buildStep(
  "Generating the database client",
  "lib/db/generated",
  ["package-lock.json", "prisma"],
  () =>
    // Prisma insists on having its schema engine, and downloads it, although `generate` never runs it.
    runTool("prisma", ["generate", "--no-hints"], {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: "1",
    }),
);

export const server = buildStep("Building the server", "dist", SHARED_SOURCES, async () => {
  const { build } = await import("esbuild");
  const options = {
    bundle: true,
    packages: "external",
    format: "esm",
    target: "node20",
    outbase: "lib",
    outdir: "dist",
  };
  rmSync("dist", { recursive: true, force: true });
  await build({
    ...options,
    entryPoints: ["lib/cli/main.ts", "lib/cli/http/dashboard-process.ts", "lib/db/embedded/supervisor.ts"],
    platform: "node",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
  });
  await build({ ...options, entryPoints: ["lib/client/index.ts"], platform: "neutral" });
  writeClientTypes("dist/types");
});

export const dashboard = buildStep(
  "Building the dashboard (a minute or two)",
  ".next",
  [...SHARED_SOURCES, "app", "components", "instrumentation.ts", "proxy.ts", "next.config.js", "postcss.config.js"],
  // Turbopack's output holds links into node_modules, which would not survive `npm pack`.
  () => runTool("next", ["build", "--webpack"], { NODE_ENV: "production" }),
);

/** A step that is done while its output folder holds the digest of its sources. */
function buildStep(title, output, sources, build) {
  const stamp = join(output, ".sources");
  return {
    title,
    isDone: () => existsSync(stamp) && readFileSync(stamp, "utf8") === digest(sources),
    async run() {
      const built = digest(sources);
      rmSync(stamp, { force: true });
      await build();
      writeFileSync(stamp, built);
    },
  };
}

function digest(sources) {
  const hash = createHash("sha256");
  for (const file of sources.flatMap(filesUnder)) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

function filesUnder(path) {
  if (path.endsWith(".test.ts") || path === "lib/db/generated") return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}
