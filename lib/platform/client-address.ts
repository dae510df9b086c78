import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import { deriveKey } from "./cipher";
import type { Settings } from "./settings";

export type ProxySettings = Pick<Settings, "publicUrl" | "trustedProxies" | "secret">;

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** The header that tells the dashboard who is calling. No visitor can send it, as its name comes from the secret. */
export function clientAddressHeader(secret: string): string {
  return `x-hookwell-client-${deriveKey(secret, "client address header", 16).toString("hex")}`;
}

/** What the dashboard must be told of a request by whatever can see its socket. */
export function callerHeaders({ headers, socket }: IncomingMessage, settings: ProxySettings): IncomingHttpHeaders {
  const publicUrl = new URL(settings.publicUrl);
  const name = clientAddressHeader(settings.secret);
  const address = clientAddress(socket.remoteAddress, headers["x-forwarded-for"]?.toString(), settings);
  return {
    // It is there already when Next passes an action on to another of its pages, with a request to this server.
    [name]: headers[name] ?? address ?? "unknown",
    // Next refuses an action whose Origin differs from this, and a proxy may have rewritten Host.
    "x-forwarded-host": headers.origin === publicUrl.origin ? publicUrl.host : (headers.host ?? publicUrl.host),
  };
}

/**
 * Walks back from the socket's peer through X-Forwarded-For for as long as each hop is a trusted proxy.
 * Anything further left was written by the client, and is not believed. Null if only a proxy's address is known.
 */
export function clientAddress(
  peer: string | undefined,
  forwardedFor: string | undefined,
  settings: Omit<ProxySettings, "secret">,
): string | null {
  const trusted = { proxy: settings.trustedProxies.map((network) => ipaddr.parseCIDR(network)) };
  const hops = [peer ?? "", ...(forwardedFor?.split(",").reverse() ?? [])].map((hop) => hop.trim());
  for (const [index, hop] of hops.entries()) {
    if (!ipaddr.isValid(hop)) break;
    const address = ipaddr.process(hop);
    if (ipaddr.subnetMatch(address, trusted) === "proxy") continue;
    return index === 0 && isUnlistedProxy(address, hops.length > 1, settings) ? null : address.toString();
  }
  return null;
}

/** A header alone must not make a peer count as a proxy, or any visitor could shed their address by sending it. */
function isUnlistedProxy(peer: Address, forwards: boolean, settings: Omit<ProxySettings, "secret">): boolean {
  const noneListed = settings.trustedProxies.length === 0;
  // Hookwell speaks no TLS, so there is a proxy. If some are listed, a public peer has gone round them.
  if (settings.publicUrl.startsWith("https:")) return noneListed || peer.range() !== "unicast";
  return noneListed && forwards && peer.range() === "loopback";
}
