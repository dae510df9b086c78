import { once } from "node:events";
import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import { connect as connectTls, type SecureContext, type TLSSocket } from "node:tls";
import { meaningOfError, type Phase } from "@/lib/domain/causes/error-codes";
import { type Failure, isFailure } from "@/lib/outbound/stage";
import type { AttemptFacts } from "@/lib/schemas/attempt";
import { permittedAddresses, type Remote } from "./destination";
import type { Link } from "./link";

function codedError(code: string): Error {
  return Object.assign(new Error(code), { code });
}

/** When several addresses failed, a refusal says more than an address family that has no route. */
export function errorCode(error: unknown): string {
  const { errors = [error] } = error as Partial<AggregateError>;
  const codes: string[] = errors.map((each) => String(each?.code ?? "UNKNOWN"));
  return codes.find((code) => code === "ECONNREFUSED") ?? codes[0] ?? "UNKNOWN";
}

export function networkFailure(code: string, phase: Phase | null, certificateRefused = false): Failure {
  const { cause, error } = meaningOfError(code, phase ?? "connect", certificateRefused);
  return { code, cause, error };
}

/** The phase that an exchange is in. Entering one ends the timing of the last. */
export interface Phases {
  readonly phase: Phase | null;
  enter(phase: Phase): void;
}

/**
 * The opening of one connection. A connector builds its socket from the steps here, each of which is timed, ends when
 * the dial is canceled, and throws an error that has a `code`.
 */
export class Dial {
  readonly remote: Remote;
  readonly facts: AttemptFacts = {};
  /** A connector sets this while it waits for something other than the receiver, which is then not to blame. */
  failureOnTimeout: Failure | null = null;
  private certificateRefused = false;
  private readonly canceled = new AbortController();
  private socket: Socket | undefined;

  constructor(
    private readonly link: Link,
    private readonly timeoutMs: number,
    private readonly phases: Phases,
  ) {
    this.remote = link.remote;
  }

  /** A socket that is ready for HTTP. */
  async open(): Promise<Socket | Failure> {
    const { remote, connectors, resources } = this.link;
    try {
      const socket = await connectors.find((connector) => connector.openSocket)?.openSocket?.(this);
      if (!socket) throw codedError("SENDER_FAULT");
      if (isFailure(socket) || !remote.secure) return socket;
      const own = connectors.find((connector) => connector.secureContext)?.secureContext;
      return await this.secure(socket, remote.hostname, own ?? resources.secureContext);
    } catch (error) {
      return networkFailure(errorCode(error), this.phases.phase, this.certificateRefused);
    }
  }

  cancel(): void {
    this.canceled.abort();
    this.socket?.destroy();
  }

  /** Those of the receiver's addresses that pass the destination check. */
  async checkedAddresses(): Promise<string[]> {
    const addresses = permittedAddresses(this.remote, await this.lookUp(this.remote.hostname));
    if (typeof addresses === "string") throw codedError(addresses);
    return addresses;
  }

  /** Checks nothing, so it is only for a host that the operator named. */
  async lookUp(hostname: string): Promise<string[]> {
    if (isIP(hostname)) return [hostname];
    this.enter("dns");
    const addresses = await this.link.resources.resolve(hostname);
    if (addresses.length === 0) throw codedError("ENODATA");
    return addresses;
  }

  async connect({ hostname, port }: Pick<Remote, "hostname" | "port">, addresses: string[]): Promise<Socket> {
    this.enter("connect");
    this.facts.address = addresses[0];
    // The socket is given the checked addresses and looks nothing up, so the name cannot change under the check.
    const checked = addresses.map((address) => ({ address, family: isIP(address) }));
    const lookup: LookupFunction = (_name, _options, done) => process.nextTick(done, null, checked);
    const socket = connect({
      host: hostname,
      port,
      lookup,
      noDelay: true,
      autoSelectFamily: true,
      // Node gives up on an address before it tries the next, and its default is too short for a distant receiver.
      autoSelectFamilyAttemptTimeout: Math.ceil(this.timeoutMs / 4),
    });
    await this.until(socket, "connect");
    this.facts.address = socket.remoteAddress;
    return socket;
  }

  /** Shakes hands and verifies the certificate. */
  async secure(plain: Socket, hostname: string, secureContext: SecureContext): Promise<Socket> {
    this.enter("tls");
    const socket = connectTls({
      socket: plain,
      host: hostname,
      servername: isIP(hostname) ? undefined : hostname.replace(/\.$/, ""),
      secureContext,
      ALPNProtocols: ["http/1.1"],
      // Node would discard a bad certificate unread. It is refused below, before a byte is sent.
      rejectUnauthorized: false,
    });
    await this.until(socket, "secureConnect");
    this.facts.certificate = describeCertificate(socket);
    if (socket.authorized) return socket;
    this.certificateRefused = true;
    // Despite its declared type, this is the error's code.
    throw codedError(String(socket.authorizationError));
  }

  /** Waits for an event of a socket, which is from then on the one that canceling closes. */
  async until(socket: Socket, event: string): Promise<void> {
    this.socket = socket.on("error", () => socket.destroy());
    await once(socket, event, { signal: this.canceled.signal });
  }

  private enter(phase: Phase): void {
    this.canceled.signal.throwIfAborted();
    this.phases.enter(phase);
  }
}

function describeCertificate(socket: TLSSocket): AttemptFacts["certificate"] {
  const { fingerprint256, issuer, valid_to } = socket.getPeerCertificate();
  const expiresAt = new Date(valid_to);
  if (Number.isNaN(expiresAt.getTime())) return undefined;
  return {
    fingerprint: fingerprint256.replaceAll(":", "").slice(0, 16).toLowerCase(),
    issuer: String(issuer?.O ?? issuer?.CN ?? "an unnamed issuer")
      .slice(0, 64)
      .replace(/[\p{Cc}\p{Cs}]/gu, ""),
    expiresAt: expiresAt.toISOString(),
  };
}
