import type { ChildProcess } from "node:child_process";
import { dismiss, firstMessage, forkModule } from "@/lib/platform/fork-module";
import { freePort } from "@/lib/platform/free-port";
import { OperatorError } from "@/lib/platform/operator-error";
import { embeddedUrl } from "./folder";
import type { Assignment, Report } from "./supervisor";

export interface EmbeddedDatabase {
  url: string;
  /** False if another process runs this folder's database. `url` then leads to it, and `stop` leaves it running. */
  owned: boolean;
  stop(): Promise<void>;
}

const RESTART_MS = 500;

/** Runs PostgreSQL on the folder, creating both if need be, and brings it back at the same URL whenever it dies. */
export async function startEmbedded(dataDir: string): Promise<EmbeddedDatabase> {
  const assignment: Assignment = { dataDir, port: await freePort() };
  const url = prepareFolder(assignment);
  let supervisor = forkSupervisor(assignment);
  const report = (await firstMessage<Report>(supervisor)) ?? { error: "its supervisor ended" };
  if ("error" in report) throw new OperatorError(`The embedded database in ${dataDir} did not start: ${report.error}`);
  if (!report.owned) return { url: embeddedUrl(dataDir, report.port), owned: false, stop: async () => {} };

  let restart: NodeJS.Timeout | undefined;
  function restartSoon(): void {
    restart = setTimeout(() => {
      supervisor = forkSupervisor(assignment).once("exit", restartSoon);
    }, RESTART_MS);
  }
  supervisor.once("exit", restartSoon);
  return {
    url,
    owned: true,
    stop() {
      clearTimeout(restart);
      return dismiss(supervisor.off("exit", restartSoon));
    },
  };
}

function prepareFolder({ dataDir, port }: Assignment): string {
  try {
    return embeddedUrl(dataDir, port);
  } catch (error) {
    throw new OperatorError(`HOOKWELL_DATA_DIR must be a folder this user can write to: ${(error as Error).message}`);
  }
}

/** In a process group of its own, so that Ctrl-C does not reach PostgreSQL before the server has drained. */
function forkSupervisor(assignment: Assignment): ChildProcess {
  const child = forkModule("db/embedded/supervisor", { detached: true, stdio: ["ignore", "ignore", "inherit", "ipc"] });
  child.send(assignment, () => {});
  return child;
}
