import type { Dispatcher } from "undici";
import { CLOSED_CODES, type Phase } from "@/lib/domain/causes/error-codes";
import type { ReplyFacts } from "@/lib/domain/causes/reply-causes";
import { type Failure, isFailure } from "@/lib/outbound/stage";
import type { AttemptFacts, Timings } from "@/lib/schemas/attempt";
import { type Connection, type Connections, MAX_REPLY_BYTES } from "./connections";
import { Dial, errorCode, networkFailure, type Phases } from "./dial";
import type { Link } from "./link";

export interface HttpRequest {
  method: "POST";
  path: string;
  /** Names and values in turn. */
  headers: string[];
  body: Buffer;
}

export interface HttpReply {
  status: number;
  headers: ReplyFacts["headers"];
  /** As received, so not yet inflated, and cut off soon after `MAX_REPLY_BYTES`. */
  chunks: Buffer[];
  bytes: number;
}

export interface ExchangeOptions {
  timeoutMs: number;
  /** Whether it may take an idle connection, and leave its own for the next request. */
  pooled: boolean;
}

export interface ExchangeResult {
  /** A failure if no status arrived. */
  reply: HttpReply | Failure;
  durationMs: number;
  timings: Timings;
  facts: AttemptFacts;
}

/** Sends one request, and gives what `read` makes of the result. That spares each delivery a second promise. */
export function exchange<T>(
  link: Link,
  request: HttpRequest,
  options: ExchangeOptions,
  read: (result: ExchangeResult) => T | Promise<T>,
): Promise<T> {
  return new Promise((resolve) => new Exchange(link, request, options, read, resolve).start());
}

const TIMING = { dns: "dnsMs", connect: "connectMs", tls: "tlsMs", wait: "waitMs", read: "readMs" } as const;

const STALL_MS = 500;
/** A connection that was already dead says so within a round trip. One that closes later has had the request. */
const DEAD_ON_REUSE_MS = 1_000;

/** One request, from the name lookup to the end of the reply, under one deadline. */
class Exchange<T> implements Dispatcher.DispatchHandler, Phases {
  phase: Phase | null = null;
  private readonly startedAt = performance.now();
  private readonly timings: Timings = { dnsMs: null, connectMs: null, tlsMs: null, waitMs: null, readMs: null };
  private readonly connections: Connections;
  private deadline: NodeJS.Timeout;
  private phaseStartedAt = 0;
  private dial: Dial | null = null;
  private connection: Connection | null = null;
  private replyBegan = false;
  private reply: HttpReply | null = null;
  private finished = false;

  constructor(
    private readonly link: Link,
    private readonly request: HttpRequest,
    private readonly options: ExchangeOptions,
    private readonly read: (result: ExchangeResult) => T | Promise<T>,
    private readonly resolve: (value: T | Promise<T>) => void,
  ) {
    this.connections = link.resources.connections;
    this.deadline = setTimeout(Exchange.expire<T>, options.timeoutMs, this);
  }

  start(): void {
    const idle = this.options.pooled ? this.connections.take(this.link.key) : undefined;
    if (idle) this.sendOver(idle);
    else void this.connect();
  }

  /** undici tells this generation of handlers from the last by the presence of this method. */
  onRequestStart(): void {}

  onResponseStarted(): void {
    this.replyBegan = true;
  }

  onResponseStart(_controller: unknown, status: number, headers: HttpReply["headers"]): void {
    if (status < 200 || this.finished) return;
    this.enter("read");
    this.reply = { status, headers, chunks: [], bytes: 0 };
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    if (!this.reply || this.finished) return;
    this.reply.chunks.push(chunk);
    this.reply.bytes += chunk.length;
    if (this.reply.bytes >= MAX_REPLY_BYTES) this.fail("REPLY_TOO_LONG");
  }

  onResponseEnd(): void {
    // TLS reports a finished write a turn late. Until then a quick reply looks like one that left the request unread.
    if (this.connection?.socket.writableLength) setImmediate(() => this.finish(null));
    else this.finish(null);
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (this.finished || !this.connection) return;
    const code = errorCode(error);
    const justReused = this.dial === null && performance.now() - this.startedAt < DEAD_ON_REUSE_MS;
    if (justReused && !this.replyBegan && CLOSED_CODES.has(code)) {
      this.connections.discard(this.connection);
      this.connection = null;
      this.phase = null;
      void this.connect();
      return;
    }
    // undici has one code for the receiver hanging up, and for hanging up itself on an upgrade that nobody asked for.
    const unasked = code === "UND_ERR_SOCKET" && this.replyBegan && !this.connection.socket.readableEnded;
    this.fail(unasked ? "UNASKED_UPGRADE" : code);
  }

  /** A timer that fires late shows that this process stood still. The reply may be waiting unread, so it gets a moment. */
  private static expire<T>(exchange: Exchange<T>): void {
    const lateMs = performance.now() - exchange.startedAt - exchange.options.timeoutMs;
    if (lateMs > STALL_MS) exchange.deadline = setTimeout(() => exchange.timeOut(), STALL_MS);
    else exchange.timeOut();
  }

  private timeOut(): void {
    const code = `DEADLINE_${this.phase?.toUpperCase()}`;
    this.finish((!this.connection && this.dial?.failureOnTimeout) || networkFailure(code, this.phase));
  }

  private fail(code: string): void {
    this.finish(networkFailure(code, this.phase));
  }

  private async connect(): Promise<void> {
    const { key, remote } = this.link;
    this.dial = new Dial(this.link, this.options.timeoutMs, this);
    try {
      const socket = await this.dial.open();
      if (isFailure(socket)) this.finish(socket);
      else if (this.finished) socket.destroy();
      else this.sendOver(this.connections.adopt(key, remote.origin, socket, this.dial.facts));
    } catch (error) {
      this.fail(errorCode(error));
    }
  }

  private sendOver(connection: Connection): void {
    this.connection = connection;
    this.enter("wait");
    connection.client.dispatch(this.request, this);
  }

  enter(phase: Phase | null): void {
    const now = performance.now();
    if (this.phase) this.timings[TIMING[this.phase]] = Math.round(now - this.phaseStartedAt);
    this.phase = phase;
    this.phaseStartedAt = now;
  }

  /** Once a status has arrived, a failure only cuts the reply short. */
  private finish(failure: Failure | null): void {
    if (this.finished) return;
    this.finished = true;
    clearTimeout(this.deadline);
    const { connection, dial, timings } = this;
    const reply = this.reply ?? failure ?? networkFailure("UNKNOWN", this.phase);
    this.enter(null);
    const now = this.phaseStartedAt;

    if (!connection) dial?.cancel();
    else if (failure === null && this.options.pooled) this.connections.release(connection, now);
    else this.connections.discard(connection);

    const facts = (connection ?? dial)?.facts ?? {};
    // This runs in timers and socket events, where an exception would end the process.
    try {
      this.resolve(this.read({ reply, durationMs: Math.round(now - this.startedAt), timings, facts }));
    } catch (error) {
      this.resolve(Promise.reject(error));
    }
  }
}
