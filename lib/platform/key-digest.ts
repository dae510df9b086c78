import { hash } from "node:crypto";

/** How an API key is stored. Keys are long and random, so a fast hash is enough. */
export function keyDigest(key: string): string {
  return hash("sha256", key, "hex");
}
