import { lstatSync } from "node:fs";

/** Once a temporary folder has been swept away, any user may make one of that name. */
export function isOwnFolder(path: string): boolean {
  try {
    const found = lstatSync(path);
    return found.isDirectory() && found.uid === process.getuid?.();
  } catch {
    return false;
  }
}
