import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

export interface Source {
  /** From the project's folder. */
  path: string;
  text: string;
}

export function readSource(path: string): Source {
  return { path, text: readFileSync(join(PACKAGE_ROOT, path), "utf8") };
}

/** The files under some folders whose names match, without tests and generated code. */
export function readSources(folders: string[], name = /\.tsx?$/): Source[] {
  return folders
    .flatMap((folder) =>
      readdirSync(join(PACKAGE_ROOT, folder), { recursive: true }).map((path) => `${folder}/${path}`),
    )
    .filter((path) => name.test(path) && !/\.test\.ts$|^lib\/db\/generated\//.test(path))
    .map(readSource);
}
