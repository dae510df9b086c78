import type { ChildProcess } from "node:child_process";
import { type IncomingMessage, type OutgoingHttpHeaders, request as relay, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { CLIENT_ADDRESS_HEADER, clientAddress } from "@/lib/platform/client-address";
import { dismiss, firstMessage, forkModule } from "@/lib/platform/fork-module";
import { HANDED_OVER_SETTINGS, localUrl, type Settings } from "@/lib/platform/settings";
import { replyUnavailable } from "./listener";

export interface Dashboard {
  serve(request: IncomingMessage, response: ServerResponse): void;
  /** Carries the socket on which Next's development mode announces changes. */
  upgrade(request: IncomingMessage, socket: Duplex): void;
  stop(): Promise<void>;
}

/**
 * Next replaces global functions and turns on async hooks, which would slow every publish and delivery, and a page
 * that renders would hold them up. So it gets its own process, started by the first request and again if it dies.
 */
export function createDashboard(settings: Settings, mode: "development" | "production"): Dashboard {
  let running: { child: ChildProcess; socketPath: Promise<string | null> } | null = null;

  function start(): Promise<string | null> {
    if (running) return running.socketPath;
    const child = forkModule("cli/http/dashboard-process", {
      stdio: ["ignore", "inherit", "inherit", "ipc"],
      env: {
        ...process.env,
        NODE_ENV: mode,
        HOST: settings.host,
        PORT: String(settings.port),
        NEXT_TELEMETRY_DISABLED: "1",
        // Where Next fetches the page that an action redirects to, which must not depend on a request's headers.
        __NEXT_PRIVATE_ORIGIN: localUrl(settings),
        [HANDED_OVER_SETTINGS]: JSON.stringify(settings),
      },
    });
    child.once("exit", () => {
      running = null;
    });
    running = { child, socketPath: firstMessage<string>(child) };
    return running.socketPath;
  }

  return {
    async serve(request, response) {
      const headers = forwardedHeaders(request, settings);
      const fail = () =>
        response.headersSent
          ? response.destroy()
          : replyUnavailable(response, "The dashboard is not running. Try again.");
      const socketPath = await start();
      if (!socketPath || request.socket.destroyed) return fail();
      const onward = relay({ socketPath, method: request.method, path: request.url, headers }, (reply) => {
        const { connection: _, "keep-alive": __, ...endToEnd } = reply.headers;
        pipeline(reply, response.writeHead(reply.statusCode ?? 502, endToEnd), () => {});
      });
      response.on("close", () => onward.destroy());
      request.pipe(onward.on("error", fail));
    },
    async upgrade(request, socket) {
      socket.on("error", () => {});
      const socketPath = await start();
      if (!socketPath) return socket.destroy();
      const onward = connect(socketPath);
      const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      onward.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
      pipeline(socket, onward, socket, () => {});
    },
    stop: async () => (running ? dismiss(running.child) : undefined),
  };
}

function forwardedHeaders({ headers, socket }: IncomingMessage, settings: Settings): OutgoingHttpHeaders {
  const publicUrl = new URL(settings.publicUrl);
  const forwardedFor = headers["x-forwarded-for"]?.toString();
  const address = clientAddress(socket.remoteAddress ?? "0.0.0.0", forwardedFor, settings.trustedProxies);
  return {
    ...headers,
    [CLIENT_ADDRESS_HEADER]: address,
    "x-forwarded-for": address,
    // Next refuses an action whose Origin differs from this, and a proxy may have rewritten Host.
    "x-forwarded-host": headers.origin === publicUrl.origin ? publicUrl.host : (headers.host ?? publicUrl.host),
  };
}
