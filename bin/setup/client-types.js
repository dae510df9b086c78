import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { runTool } from "./run.js";

const OWN_IMPORT = /(?<=from "|import\(")(?:@\/lib\/|\.\.?\/)[^"]+/g;

/** Declarations for the client. Their imports are made relative, with extensions, so that any project can read them. */
export function writeClientTypes(outDir) {
  runTool("tsc", ["--project", "tsconfig.client.json", "--outDir", outDir]);
  const files = readdirSync(outDir, { recursive: true }).filter((name) => name.endsWith(".d.ts"));
  for (const file of files.map((name) => join(outDir, name))) {
    const portable = readFileSync(file, "utf8").replace(OWN_IMPORT, (path) => {
      const target = path.startsWith("@") ? resolve(outDir, path.slice("@/lib/".length)) : resolve(dirname(file), path);
      return `./${relative(dirname(file), target)}.js`;
    });
    writeFileSync(file, portable);
  }
}
