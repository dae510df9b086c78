import type { Socket } from "node:net";
import { Client, errors } from "undici";
import { openFileLimit } from "@/lib/platform/open-files";
import type { AttemptFacts } from "@/lib/schemas/attempt";

/** One socket and the client that speaks HTTP over it. Neither outlives the other. */
export interface Connection {
  key: string;
  socket: Socket;
  client: Client;
  facts: AttemptFacts;
  retireAt: number;
}

export const MAX_REPLY_BYTES = 64 * 1024;

/** A busy connection is replaced this often, so that it follows changes of address and certificate. */
const MAX_AGE_MS = 60_000;
const MAX_IDLE_CONNECTIONS = 4_096;
/** Most of the limit on open files is for attempts in flight. */
const FILES_FOR_IDLE = 0.15;
const DIGIT_ONE = 0x31;

/**
 * Some servers send `100 Continue` unasked. HTTP says to skip it, but undici hangs up, so it is turned into a 102,
 * which undici does skip. A listener sees each chunk just before the parser, which pulls it with `read()`.
 */
function tolerateContinue(chunk: Buffer): void {
  if (chunk[9] === DIGIT_ONE && chunk.toString("latin1", 0, 12) === "HTTP/1.1 100") chunk.write("2", 11);
}

/** Idle connections, newest on top. undici's own pool scans all of an origin's clients for every request. */
export class Connections {
  private readonly open = new Set<Connection>();
  private readonly idle = new Map<string, Connection[]>();
  /** The same connections over all keys, the longest idle first. */
  private readonly resting = new Set<Connection>();
  private readonly maxIdle = Math.min(MAX_IDLE_CONNECTIONS, openFileLimit() * FILES_FOR_IDLE);

  adopt(key: string, origin: string, socket: Socket, facts: AttemptFacts): Connection {
    let handedOver = false;
    const client = new Client(origin, {
      // The exchange has one deadline of its own.
      headersTimeout: 0,
      bodyTimeout: 0,
      // Cookies and a content security policy can pass Node's 16 KiB, which would turn a 2xx into a failure.
      maxHeaderSize: MAX_REPLY_BYTES,
      keepAliveMaxTimeout: 30_000,
      // Left to itself the client would reconnect, with no destination check and no timings.
      connect(_options, done) {
        queueMicrotask(() => {
          if (handedOver) return void client.destroy(new errors.SocketError("closed"));
          handedOver = true;
          done(null, socket);
          socket.on("data", tolerateContinue);
        });
      },
    });
    const connection = { key, socket, client, facts, retireAt: performance.now() + MAX_AGE_MS };
    this.open.add(connection);
    socket.once("close", () => this.forget(connection));
    return connection;
  }

  take(key: string): Connection | undefined {
    const stack = this.idle.get(key);
    for (let connection = stack?.pop(); connection; connection = stack?.pop()) {
      this.resting.delete(connection);
      if (!connection.socket.destroyed) return connection;
    }
    return undefined;
  }

  release(connection: Connection, now: number): void {
    const { socket, retireAt } = connection;
    // A receiver that replied without reading the whole request has left the rest in the next one's way.
    if (socket.writableLength > 0 || socket.destroyed || now > retireAt) {
      this.discard(connection);
      return;
    }
    const stack = this.idle.get(connection.key);
    if (stack) stack.push(connection);
    else this.idle.set(connection.key, [connection]);
    if (this.resting.add(connection).size > this.maxIdle) {
      const [oldest = connection] = this.resting;
      this.discard(oldest);
    }
  }

  discard(connection: Connection): void {
    this.resting.delete(connection);
    void connection.client.destroy();
    connection.socket.destroy();
  }

  close(): void {
    for (const connection of this.open) this.discard(connection);
  }

  private forget(connection: Connection): void {
    this.open.delete(connection);
    this.resting.delete(connection);
    const stack = this.idle.get(connection.key) ?? [];
    const index = stack.indexOf(connection);
    if (index >= 0) stack.splice(index, 1);
    if (stack.length === 0) this.idle.delete(connection.key);
  }
}
