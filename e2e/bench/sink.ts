import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createServer as createTlsServer, type ServerOptions } from "node:https";
import type { AddressInfo } from "node:net";

export interface Sink {
  url: string;
  received: number;
  status: number;
  /** Milliseconds from publish to arrival, for each request to a path that ends in `/timed`. */
  delays: number[];
  close(): void;
}

/** A receiver that only counts, so that it takes as little of the machine as it can. */
export async function startSink(tls?: ServerOptions): Promise<Sink> {
  const receive: RequestListener = (request, response) => {
    if (request.url?.endsWith("/timed")) {
      request.once("data", (body) => {
        const sentAt = Number(/"sentAt":([\d.]+)/.exec(body)?.[1]);
        sink.delays.push(performance.now() - sentAt);
      });
    }
    request.resume().on("end", () => {
      sink.received++;
      response.writeHead(sink.status).end("ok");
    });
  };
  const options = { ...tls, keepAliveTimeout: 60_000 };
  const server = tls ? createTlsServer(options, receive) : createServer(options, receive);
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const sink: Sink = {
    url: `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received: 0,
    status: 200,
    delays: [],
    close: () => server.close().closeAllConnections(),
  };
  return sink;
}
