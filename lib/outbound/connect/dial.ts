import { once } from "node:events";
import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import { connect as connectTls, type SecureContext, type TLSSocket } from "node:tls";
import type { Phase } from "@/lib/domain/causes/error-codes";
import type { AttemptFacts } from "@/lib/schemas/attempt";
import { permittedAddresses, type Route } from "./destination";
import type { Resolve } from "./resolver";

export interface DialOptions {
  resolve: Resolve;
  secureContext: SecureContext;
}

function codedError(code: string): Error {
  return Object.assign(new Error(code), { code });
}

/** When several addresses failed, a refusal says more than an address family that has no route. */
export function errorCode(error: unknown): string {
  const { errors = [error] } = error as Partial<AggregateError>;
  const codes: string[] = errors.map((each) => String(each?.code ?? "UNKNOWN"));
  return codes.find((code) => code === "ECONNREFUSED") ?? codes[0] ?? "UNKNOWN";
}

/** Opens one connection: looks the name up, checks its addresses, connects, and verifies the certificate. */
export class Dial {
  readonly facts: AttemptFacts = {};
  certificateRefused = false;
  private readonly canceled = new AbortController();
  private socket: Socket | undefined;

  constructor(
    private readonly route: Route,
    private readonly options: DialOptions,
    private readonly enter: (phase: Phase) => void,
  ) {}

  async open(timeoutMs: number): Promise<Socket> {
    const addresses = permittedAddresses(this.route, await this.lookUp());
    if (typeof addresses === "string") throw codedError(addresses);
    this.canceled.signal.throwIfAborted();
    const socket = await this.connect(addresses, timeoutMs);
    return this.route.secure ? this.secure(socket) : socket;
  }

  cancel(): void {
    this.canceled.abort();
    this.socket?.destroy();
  }

  private async lookUp(): Promise<string[]> {
    const { hostname } = this.route;
    if (isIP(hostname)) return [hostname];
    this.enter("dns");
    const addresses = await this.options.resolve(hostname);
    if (addresses.length === 0) throw codedError("ENODATA");
    return addresses;
  }

  private async connect(addresses: string[], timeoutMs: number): Promise<Socket> {
    this.enter("connect");
    this.facts.address = addresses[0];
    // The socket is given the checked addresses and looks nothing up, so the name cannot change under the check.
    const checked = addresses.map((address) => ({ address, family: isIP(address) }));
    const lookup: LookupFunction = (_name, _options, done) => process.nextTick(done, null, checked);
    const socket = connect({
      host: this.route.hostname,
      port: this.route.port,
      lookup,
      noDelay: true,
      autoSelectFamily: true,
      // Node gives up on an address before it tries the next, and its default is too short for a distant receiver.
      autoSelectFamilyAttemptTimeout: Math.ceil(timeoutMs / 4),
    });
    await this.until(socket, "connect");
    this.facts.address = socket.remoteAddress;
    return socket;
  }

  private async secure(plain: Socket): Promise<Socket> {
    this.enter("tls");
    const { hostname } = this.route;
    const socket = connectTls({
      socket: plain,
      host: hostname,
      servername: isIP(hostname) ? undefined : hostname.replace(/\.$/, ""),
      secureContext: this.options.secureContext,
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

  private async until(socket: Socket, event: string): Promise<void> {
    this.socket = socket.on("error", () => socket.destroy());
    await once(socket, event, { signal: this.canceled.signal });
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
