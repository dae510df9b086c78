import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import { createServer as createTlsServer, type ServerOptions } from "node:https";
import { type AddressInfo, createServer as createTcpServer, isIPv6, type Server, type Socket } from "node:net";

export interface ReceivedRequest {
  path: string;
  headers: Record<string, string>;
  body: Buffer;
  at: number;
}

/** Returns a status to reply with. If it returns nothing, the reply (or the lack of one) is its own business. */
export type ReceiverHandler = (request: ReceivedRequest, response: ServerResponse) => unknown;

export interface Listener {
  /** Without a path or a trailing slash. */
  url: string;
  port: number;
  /** The connections that are open now. */
  sockets: Set<Socket>;
  close(): Promise<void>;
}

export interface Receiver extends Listener {
  requests: ReceivedRequest[];
}

interface Address {
  host: string;
  port: number;
}

/** Starts a receiver and stops it, so that a connection there is refused and reaches nobody else. Returns its port. */
export async function stoppedReceiver(host: string, port = 0): Promise<number> {
  const receiver = await startReceiver(undefined, undefined, { host, port });
  await receiver.close();
  return receiver.port;
}

/** A real HTTP server on loopback that records what it gets. With `tls` it speaks HTTPS. */
export async function startReceiver(
  handler: ReceiverHandler = () => 200,
  tls?: ServerOptions,
  at?: Address,
): Promise<Receiver> {
  const requests: ReceivedRequest[] = [];
  const receive: RequestListener = (incoming, response) => {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", async () => {
      const headers = incoming.headers as ReceivedRequest["headers"];
      const request = { path: incoming.url ?? "", headers, body: Buffer.concat(chunks), at: Date.now() };
      requests.push(request);
      const status = await handler(request, response);
      if (typeof status === "number") response.writeHead(status).end(status < 300 ? "ok" : "");
    });
  };
  const server = tls ? createTlsServer(tls, receive) : createServer(receive);
  return { ...(await listen(server, tls ? "https" : "http", at)), requests };
}

/** For receivers that do not keep to HTTP. */
export function startRawReceiver(onConnection: (socket: Socket) => void): Promise<Listener> {
  return listen(createTcpServer(onConnection), "http");
}

async function listen(server: Server, scheme: string, at: Address = { host: "127.0.0.1", port: 0 }): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => socket.destroy());
  });
  await once(server.listen({ ...at, backlog: 4096 }), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    url: `${scheme}://${isIPv6(at.host) ? `[${at.host}]` : at.host}:${port}`,
    port,
    sockets,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
