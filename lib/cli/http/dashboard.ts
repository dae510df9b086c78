import type { ChildProcess } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { connect } from "node:net";
import { dirname } from "node:path";
import { type Duplex, pipeline } from "node:stream";
import { dismiss, firstMessage, forkModule } from "@/lib/platform/fork-module";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { HANDED_OVER_SETTINGS, localUrl, type Settings } from "@/lib/platform/settings";
import { replyUnavailable } from "./listener";
import { isOwnFolder } from "./own-folder";
import { relay } from "./relay";

export interface Dashboard {
  serve(request: IncomingMessage, response: ServerResponse): void;
  /** Carries the socket on which Next's development mode announces changes. */
  upgrade(request: IncomingMessage, socket: Duplex): void;
  stop(): Promise<void>;
}

interface Running {
  child: ChildProcess;
  /** Null if the process ended before it listened. */
  socketPath: Promise<string | null>;
}

/**
 * Next replaces global functions and turns on async hooks, which would slow every publish and delivery, and a page
 * that renders would hold them up. So it gets its own process, started by the first request and again if it dies.
 */
export function createDashboard(settings: Settings, mode: "development" | "production"): Dashboard {
  let running: Running | null = null;

  function start(): Running {
    const child = forkModule("cli/http/dashboard-process", {
      cwd: workingFolder(),
      stdio: ["ignore", "inherit", "inherit", "ipc"],
      env: {
        ...process.env,
        NODE_ENV: mode,
        HOST: settings.host,
        PORT: String(settings.port),
        // Where Next fetches the page that an action redirects to, which must not depend on a request's headers.
        __NEXT_PRIVATE_ORIGIN: localUrl(settings),
        [HANDED_OVER_SETTINGS]: JSON.stringify(settings),
      },
    });
    child.once("exit", () => {
      running = null;
    });
    return { child, socketPath: firstMessage<string>(child) };
  }

  /** Where the process listens. Cleaners of the temporary folder remove sockets that are in use, so it is checked. */
  async function reach(): Promise<string | null> {
    running ??= start();
    const dashboard = running;
    const announced = dashboard.socketPath;
    const path = await announced;
    if (!path || (isOwnFolder(dirname(path)) && existsSync(path))) return path;
    if (!dashboard.child.connected) return null;
    // Of the requests that find it gone, only the first asks for another.
    if (dashboard.socketPath === announced) {
      dashboard.socketPath = firstMessage<string>(dashboard.child);
      dashboard.child.send("listen", () => {});
    }
    return dashboard.socketPath;
  }

  return {
    async serve(request, response) {
      const fail = () => replyUnavailable(response, "The dashboard is not running. Try again.");
      const socketPath = await reach();
      if (!socketPath || request.socket.destroyed) return fail();
      await relay(socketPath, request, response, settings).catch(fail);
    },
    async upgrade(request, socket) {
      socket.on("error", () => {});
      const socketPath = await reach();
      if (!socketPath) return socket.destroy();
      const onward = connect(socketPath);
      const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      onward.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
      pipeline(socket, onward, socket, () => {});
    },
    stop: async () => (running ? dismiss(running.child) : undefined),
  };
}

/** The server's own, so that a relative path in any setting names the same file, unless that folder is gone or closed. */
function workingFolder(): string {
  try {
    accessSync(process.cwd(), constants.X_OK);
    return process.cwd();
  } catch {
    return PACKAGE_ROOT;
  }
}
