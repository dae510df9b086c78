// A process of its own, which keeps PostgreSQL running for exactly as long as the process that forked it lives.
import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, rename, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { createClusterIfMissing, type Postmaster, startPostmaster, stopOrphan } from "./cluster";
import { folderPaths } from "./folder";
import { lockFolder } from "./folder-lock";
import { findPrograms } from "./programs";

export interface Assignment {
  dataDir: string;
  port: number;
}

/** `owned` is false when another process already runs this folder's database, on `port`. */
export type Report = { port: number; owned: boolean } | { error: string };

/** After a crash, the old backends take a moment to notice and let go. */
const START_TRIES = 20;
const RETRY_MS = 250;

const events = new EventEmitter();
let postmaster: Postmaster | undefined;
let serving = false;

process.on("disconnect", () => {
  serving = false;
  postmaster?.stop();
});
// A signal meant for the whole service must not take the database away while the server drains.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

function report(message: Report): Promise<unknown> {
  return new Promise((sent) => process.send?.(message, sent));
}

async function supervise({ dataDir, port }: Assignment): Promise<unknown> {
  process.chdir(dataDir);
  const holdersPort = await lockFolder(async () => {
    if (!serving) await once(events, "serving");
    return port;
  });
  if (holdersPort) return report({ port: holdersPort, owned: false });

  const { log, password } = folderPaths(dataDir);
  // Root could start it, but would leave files behind that lock the owner out.
  if ((await stat(password)).uid !== process.getuid?.())
    throw new Error("It is another user's. Run this as that user.");
  const programs = await findPrograms(dataDir);
  await createClusterIfMissing(programs, dataDir);
  if (existsSync(log)) await rename(log, `${log}.previous`);
  let failures = 0;
  while (process.connected) {
    await stopOrphan(dataDir);
    postmaster = await startPostmaster(programs, dataDir, port);
    serving = (await postmaster.ready) && process.connected;
    if (serving) {
      failures = 0;
      events.emit("serving");
      await report({ port, owned: true });
    } else postmaster.stop();
    await postmaster.exited;
    serving = false;
    if (++failures === START_TRIES) throw new Error((await readFile(log, "utf8")).split("\n").slice(-5).join("\n"));
    if (process.connected) await sleep(RETRY_MS);
  }
}

const [assignment] = await once(process, "message");
await supervise(assignment).catch((error: Error) => report({ error: error.message }));
process.exit();
