import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, open, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { withConnection } from "../connection";
import { DATABASE_USER, embeddedUrl, folderPaths } from "./folder";
import type { Programs } from "./programs";

export interface Postmaster {
  /** Whether it came to accept connections, rather than exiting. */
  ready: Promise<boolean>;
  exited: Promise<unknown>;
  stop(): void;
}

const POLL_MS = 40;
const FAST_SHUTDOWN = "SIGINT";
const CANNOT_CONNECT_NOW = "57P03";

/** Durability is left as PostgreSQL ships it. Statements and row values are kept out of its log. */
const SERVER_SETTINGS = {
  listen_addresses: "127.0.0.1",
  unix_socket_directories: "",
  max_connections: 200,
  shared_buffers: "256MB",
  max_wal_size: "2GB",
  timezone: "UTC",
  log_checkpoints: "off",
  log_error_verbosity: "terse",
  log_min_error_statement: "panic",
};

/** Built beside its place and then moved in, so that an interrupted first start leaves nothing half made. */
export async function createClusterIfMissing(programs: Programs, dataDir: string): Promise<void> {
  const { cluster, password } = folderPaths(dataDir);
  if (existsSync(cluster)) return programs.handOver(cluster);
  const draft = `${cluster}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  programs.handOver(draft);
  await promisify(execFile)(
    ...programs.command("initdb", [
      `--pgdata=${draft}`,
      `--username=${DATABASE_USER}`,
      `--pwfile=${password}`,
      "--auth=scram-sha-256",
      "--encoding=UTF8",
      "--locale=C",
      "--locale-provider=builtin",
      "--builtin-locale=C.UTF-8",
    ]),
    { env: programs.env },
  );
  await rename(draft, cluster);
}

/**
 * Clears what a killed supervisor left. The caller holds the folder's lock, so a postmaster here has no owner.
 * The recorded pid may by now be anyone's: it is signalled only if this folder's database really answers.
 */
export async function stopOrphan(dataDir: string): Promise<void> {
  const pidFile = join(folderPaths(dataDir).cluster, "postmaster.pid");
  if (!existsSync(pidFile)) return;
  const [pid, , , port] = (await readFile(pidFile, "utf8")).split("\n").map(Number);
  const alive = async () => Boolean(port) && (await probe(embeddedUrl(dataDir, Number(port)))) !== "absent";
  if (pid && (await alive())) process.kill(Math.abs(pid), FAST_SHUTDOWN);
  while (await alive()) await sleep(POLL_MS);
  // PostgreSQL still refuses to start while any old process is attached to the cluster's shared memory.
  await rm(pidFile, { force: true });
}

export async function startPostmaster(programs: Programs, dataDir: string, port: number): Promise<Postmaster> {
  const { cluster, log } = folderPaths(dataDir);
  const flags = Object.entries({ ...SERVER_SETTINGS, port }).map(([name, value]) => `--${name}=${value}`);
  const output = await open(log, "a", 0o600);
  const child = spawn(...programs.command("postgres", ["-D", cluster, ...flags]), {
    stdio: ["ignore", output.fd, output.fd],
    env: { ...programs.env, LC_ALL: "C" },
  });
  const exited = once(child, "exit");
  await output.close();
  async function becomesReady(): Promise<boolean> {
    while (child.exitCode === null && child.signalCode === null) {
      if ((await probe(embeddedUrl(dataDir, port))) === "ready") return true;
      await sleep(POLL_MS);
    }
    return false;
  }
  return { ready: becomesReady(), exited, stop: () => child.kill(FAST_SHUTDOWN) };
}

function probe(url: string): Promise<"ready" | "busy" | "absent"> {
  return withConnection(url, async () => "ready" as const).catch((error: { code?: string }) =>
    error.code === CANNOT_CONNECT_NOW ? "busy" : "absent",
  );
}
