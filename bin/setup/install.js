import { existsSync, readFileSync } from "node:fs";
import { run } from "./run.js";

/** npm writes this record of what it installed as its last act. */
const INSTALLED = "node_modules/.package-lock.json";

const packagesIn = (file) => JSON.parse(readFileSync(file, "utf8")).packages;

export const install = {
  title: "Installing packages",
  isDone() {
    if (!existsSync(INSTALLED)) return false;
    const installed = packagesIn(INSTALLED);
    return Object.entries(packagesIn("package-lock.json")).every(
      ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
    );
  },
  // No install script is needed, and Prisma's would try to download an engine.
  run: () => run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]),
};
