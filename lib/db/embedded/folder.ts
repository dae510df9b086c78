import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const DATABASE_USER = "hookwell";

/** What a data folder holds. */
export function folderPaths(dataDir: string): Record<"cluster" | "log" | "password" | "secret", string> {
  return {
    cluster: join(dataDir, "postgres"),
    log: join(dataDir, "postgres.log"),
    password: join(dataDir, "postgres-password"),
    secret: join(dataDir, "secret"),
  };
}

export function embeddedUrl(dataDir: string, port: number): string {
  const password = keptSecret(folderPaths(dataDir).password);
  return `postgres://${DATABASE_USER}:${password}@127.0.0.1:${port}/postgres?sslmode=disable`;
}

/** Reads the file, making it first if need be. It appears whole or not at all, and of two racers only one wins. */
export function keptSecret(path: string): string {
  if (!existsSync(path)) {
    const draft = `${path}.${process.pid}`;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, "utf8").trim();
}
