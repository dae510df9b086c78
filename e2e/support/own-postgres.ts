import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { withConnection } from "@/lib/db/connection";
import { startEmbedded } from "@/lib/db/embedded/embedded";
import { folderPaths } from "@/lib/db/embedded/folder";
import { scratchFolder } from "./scratch";
import { until } from "./until";

/** An immediate shutdown writes no checkpoint, so the next start recovers as from a crash. */
const SHUTDOWN = { fast: "SIGINT", immediate: "SIGQUIT" } as const;

export interface OwnPostgres {
  url: string;
  /** Its data directory, which holds its configuration files. */
  cluster: string;
  /** Resolves once it accepts connections again. */
  restart(mode: keyof typeof SHUTDOWN): Promise<void>;
  close(): Promise<void>;
}

/** A throw-away PostgreSQL that nothing else uses, so that it may be stopped. Its supervisor starts it again. */
export async function startOwnPostgres(): Promise<OwnPostgres> {
  const folder = await scratchFolder();
  const { url, stop } = await startEmbedded(folder.path);
  const startedAt = (): Promise<string> =>
    withConnection(
      url,
      async (client) => (await client.query("SELECT pg_postmaster_start_time()::text AS at")).rows[0].at,
    );
  return {
    url,
    cluster: folderPaths(folder.path).cluster,
    async restart(mode) {
      const before = await startedAt();
      const pidFile = await readFile(join(folderPaths(folder.path).cluster, "postmaster.pid"), "utf8");
      process.kill(Number.parseInt(pidFile, 10), SHUTDOWN[mode]);
      await until("PostgreSQL to start again", async () => (await startedAt().catch(() => before)) !== before);
    },
    close: () => stop().finally(folder.remove),
  };
}
