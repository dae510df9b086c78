import type { Dispatcher } from "undici";
import { CLOSED_CODES, type Phase } from "@/lib/domain/causes/error-codes";
import { MAX_REPLY_BYTES } from "@/lib/outbound/judge/inflate";
import { failedOutcome, type Reply, repliedOutcome, type Trace } from "@/lib/outbound/judge/outcome";
import { type Message, type SignedRequest, signRequest } from "@/lib/outbound/sign/request";
import type { Target } from "@/lib/outbound/target";
import { databaseNow } from "@/lib/platform/clock";
import type { Outcome, Timings } from "@/lib/schemas/attempt";
import type { Connection, Connections } from "./connections";
import { Dial, type DialOptions, errorCode } from "./dial";

export interface Transport extends DialOptions {
  connections: Connections;
}

const TIMING = { dns: "dnsMs", connect: "connectMs", tls: "tlsMs", wait: "waitMs", read: "readMs" } as const;

const STALL_MS = 500;
/** A connection that was already dead says so within a round trip. One that closes later has had the request. */
const DEAD_ON_REUSE_MS = 1_000;

/** One attempt, from the name lookup to the end of the reply, under one deadline. */
export class Exchange implements Dispatcher.DispatchHandler {
  private readonly at = databaseNow();
  private readonly startedAt = performance.now();
  private readonly timings: Timings = { dnsMs: null, connectMs: null, tlsMs: null, waitMs: null, readMs: null };
  private readonly request: SignedRequest;
  private deadline: NodeJS.Timeout;
  private phase: Phase | null = null;
  private phaseStartedAt = 0;
  private dial: Dial | null = null;
  private connection: Connection | null = null;
  private replyBegan = false;
  private reply: Reply | null = null;
  private finished = false;

  constructor(
    private readonly transport: Transport,
    private readonly target: Target,
    private readonly message: Message,
    private readonly resolve: (outcome: Outcome | Promise<Outcome>) => void,
  ) {
    this.request = signRequest(target, message, Date.now());
    this.deadline = setTimeout(Exchange.expire, target.timeoutMs, this);
  }

  start(): void {
    // A ping opens its own connection, so that it tries the name, the port and the certificate as they are now.
    const idle = this.message.deliveryId === null ? undefined : this.transport.connections.take(this.target.route.key);
    if (idle) this.sendOver(idle);
    else void this.connect();
  }

  /** undici tells this generation of handlers from the last by the presence of this method. */
  onRequestStart(): void {}

  onResponseStarted(): void {
    this.replyBegan = true;
  }

  onResponseStart(_controller: unknown, status: number, headers: Reply["headers"]): void {
    if (status < 200 || this.finished) return;
    this.enter("read");
    this.reply = { status, headers, chunks: [], bytes: 0 };
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    if (!this.reply || this.finished) return;
    this.reply.chunks.push(chunk);
    this.reply.bytes += chunk.length;
    if (this.reply.bytes >= MAX_REPLY_BYTES) this.finish("REPLY_TOO_LONG");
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
      this.transport.connections.discard(this.connection);
      this.connection = null;
      this.phase = null;
      void this.connect();
      return;
    }
    // undici has one code for the receiver hanging up, and for hanging up itself on an upgrade that nobody asked for.
    const unasked = code === "UND_ERR_SOCKET" && this.replyBegan && !this.connection.socket.readableEnded;
    this.finish(unasked ? "UNASKED_UPGRADE" : code);
  }

  /** A timer that fires late shows that this process stood still. The reply may be waiting unread, so it gets a moment. */
  private static expire(exchange: Exchange): void {
    const lateMs = performance.now() - exchange.startedAt - exchange.target.timeoutMs;
    if (lateMs > STALL_MS) exchange.deadline = setTimeout(() => exchange.timeOut(), STALL_MS);
    else exchange.timeOut();
  }

  private timeOut(): void {
    this.finish(`DEADLINE_${this.phase?.toUpperCase()}`);
  }

  private async connect(): Promise<void> {
    const { route, timeoutMs } = this.target;
    this.dial = new Dial(route, this.transport, (phase) => this.enter(phase));
    try {
      const socket = await this.dial.open(timeoutMs);
      if (!this.finished) this.sendOver(this.transport.connections.adopt(route, socket, this.dial.facts));
    } catch (error) {
      this.finish(errorCode(error));
    }
  }

  private sendOver(connection: Connection): void {
    this.connection = connection;
    this.enter("wait");
    connection.client.dispatch(this.request, this);
  }

  private enter(phase: Phase | null): void {
    const now = performance.now();
    if (this.phase) this.timings[TIMING[this.phase]] = Math.round(now - this.phaseStartedAt);
    this.phase = phase;
    this.phaseStartedAt = now;
  }

  /** Once a status has arrived, an error only cuts the preview short. */
  private finish(code: string | null): void {
    if (this.finished) return;
    this.finished = true;
    clearTimeout(this.deadline);
    const { connection, dial, reply, phase, target, message, request, at, timings } = this;
    this.enter(null);
    const now = this.phaseStartedAt;

    if (!connection) dial?.cancel();
    else if (code === null && message.deliveryId !== null) this.transport.connections.release(connection, now);
    else this.transport.connections.discard(connection);

    const facts = (connection ?? dial)?.facts ?? {};
    const trace: Trace = { target, message, request, at, durationMs: Math.round(now - this.startedAt), timings, facts };
    // This runs in timers and socket events, where an exception would end the process.
    try {
      if (reply) this.resolve(repliedOutcome(trace, reply));
      else this.resolve(failedOutcome(trace, code ?? "UNKNOWN", phase ?? "connect", dial?.certificateRefused ?? false));
    } catch (error) {
      this.resolve(Promise.reject(error));
    }
  }
}
