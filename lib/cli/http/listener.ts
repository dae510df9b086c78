import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import { OperatorError } from "@/lib/platform/operator-error";
import type { Settings } from "@/lib/platform/settings";

/** A request that is dripped in more slowly than this is answered 408 and cut off. */
const HEADERS_TIMEOUT_MS = 10_000;
const REQUEST_TIMEOUT_MS = 30_000;
/** Longer than the minute for which load balancers keep a connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 75_000;
const DRAIN_MS = 35_000;

export async function listenOn({ host, port }: Pick<Settings, "host" | "port">): Promise<Server> {
  const server = createServer({
    headersTimeout: HEADERS_TIMEOUT_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    connectionsCheckingInterval: 1_000,
    keepAliveTimeout: KEEP_ALIVE_MS,
  });
  await once(server.listen({ host, port, backlog: 4096 }), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new OperatorError(
      error.code === "EADDRINUSE"
        ? `PORT ${port} is already in use on ${host}. Stop what is listening there, or set another PORT.`
        : `Cannot listen on HOST ${host} and PORT ${port}: ${error.message}`,
    );
  });
  return server;
}

/** Takes no new connection, and resolves once the requests in progress have been answered. */
export async function drain(server: Server): Promise<void> {
  const sweep = setInterval(() => server.closeIdleConnections(), 25);
  const limit = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), "close");
  clearInterval(sweep);
  clearTimeout(limit);
}

export function replyUnavailable(response: ServerResponse, message: string): void {
  response.writeHead(503, { "content-type": "application/json", "retry-after": "1", connection: "close" });
  response.end(JSON.stringify({ error: { code: "service_unavailable", message, retryable: true } }));
}
