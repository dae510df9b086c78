// An embedded cluster takes 40 MB, so a fixture keeps a description of the release's folder and the test rebuilds it.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { findPrograms } from "@/lib/db/embedded/programs";
import { freePort } from "@/lib/platform/free-port";
import { until } from "../support/until";
import { inspecting, loadDump } from "./dump";

const CLUSTER = "postgres";
const PASSWORD = "postgres-password";
const LOG = "postgres.log";
const USER = "hookwell";

/** A server refuses a cluster whose `format` is not its own. The rest was chosen at initdb. */
const CLUSTER_FACTS = `
  SELECT
    concat_ws(' ', current_setting('server_version_num')::int / 10000, pg_control_version, catalog_version_no) AS format,
    array[
      '--username=' || current_user,
      '--encoding=' || pg_encoding_to_char(encoding),
      '--locale=' || datcollate,
      '--locale-provider=' || CASE datlocprovider WHEN 'b' THEN 'builtin' END,
      '--builtin-locale=' || datlocale
    ] AS initdb
  FROM pg_control_system(), pg_database WHERE datname = current_database()`;

export interface DataFolder {
  cluster: { format: string; initdb: string[] };
  /** The text of each small file, by its path in the folder. */
  files: Record<string, string>;
}

async function urlAt(folder: string, port: number | string): Promise<string> {
  const password = (await readFile(join(folder, PASSWORD), "utf8")).trim();
  return `postgres://${USER}:${password}@127.0.0.1:${port}/postgres`;
}

/** The URL of the database that is running in a data folder. */
export async function runningIn(folder: string): Promise<string> {
  const [, , , port] = (await readFile(join(folder, CLUSTER, "postmaster.pid"), "utf8")).split("\n");
  return urlAt(folder, port);
}

function clusterAt(url: string): Promise<DataFolder["cluster"]> {
  return inspecting(url, async (client) => (await client.query(CLUSTER_FACTS)).rows[0]);
}

export async function describeDataFolder(folder: string): Promise<DataFolder> {
  const entries = (await readdir(folder, { withFileTypes: true })).filter((entry) => !entry.isSocket());
  const beside = entries.map(({ name }) => name).filter((name) => name !== CLUSTER && !name.startsWith(LOG));
  const files: DataFolder["files"] = {};
  for (const path of [...beside, `${CLUSTER}/pg_hba.conf`, `${CLUSTER}/postgresql.auto.conf`]) {
    files[path] = (await readFile(join(folder, path), "utf8")).replace(/^(#.*)?\n/gm, "");
  }
  return { cluster: await clusterAt(await runningIn(folder)), files };
}

/** Takes only PostgreSQL's programs from today's code, and fails if they could not read the release's own cluster. */
export async function rebuildDataFolder(folder: string, { cluster, files }: DataFolder, dump: string): Promise<void> {
  const programs = await findPrograms(folder);
  const pgdata = join(folder, CLUSTER);
  const write = (path: string) => writeFile(join(folder, path), files[path], { mode: 0o600 });
  await mkdir(pgdata, { recursive: true, mode: 0o700 });
  await write(PASSWORD);
  programs.handOver(pgdata);
  const options = [`--pgdata=${pgdata}`, `--pwfile=${join(folder, PASSWORD)}`, "--no-sync", ...cluster.initdb];
  await promisify(execFile)(...programs.command("initdb", options));
  await Promise.all(Object.keys(files).map(write));

  const port = await freePort();
  const listening = [`--port=${port}`, "--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--fsync=off"];
  const postmaster = spawn(...programs.command("postgres", ["-D", pgdata, ...listening]), {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, LC_ALL: "C" },
  });
  const exited = once(postmaster, "close");
  let log = "";
  postmaster.stderr.on("data", (text) => {
    log += text;
  });
  try {
    await until("PostgreSQL", async () => postmaster.exitCode !== null || log.includes("ready to accept connections"));
    assert.equal(postmaster.exitCode, null, log);
    const url = await urlAt(folder, port);
    assert.deepEqual(await clusterAt(url), cluster, "The embedded PostgreSQL cannot open the release's cluster");
    await loadDump(url, dump);
  } finally {
    postmaster.kill("SIGINT");
    await exited;
  }
}
