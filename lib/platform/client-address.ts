import ipaddr from "ipaddr.js";

/** How the server tells the dashboard who is calling. It overwrites whatever a client sends under this name. */
export const CLIENT_ADDRESS_HEADER = "x-hookwell-client-address";

/**
 * Walks back from the socket's peer through X-Forwarded-For for as long as each hop is a trusted proxy.
 * Anything further left was written by the client, and is not believed.
 */
export function clientAddress(peer: string, forwardedFor: string | undefined, trustedProxies: string[]): string {
  const trusted = { proxy: trustedProxies.map((network) => ipaddr.parseCIDR(network)) };
  let address = ipaddr.process(peer);
  for (const hop of (forwardedFor ?? "").split(",").reverse()) {
    if (ipaddr.subnetMatch(address, trusted) !== "proxy" || !ipaddr.isValid(hop.trim())) break;
    address = ipaddr.process(hop.trim());
  }
  return address.toString();
}
