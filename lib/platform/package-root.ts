import { createRequire } from "node:module";
import { dirname } from "node:path";

/** Found through the package's own name, so it is the same from the sources and from the bundle. */
export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve("hookwell/package.json"));
