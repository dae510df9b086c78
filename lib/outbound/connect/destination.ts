import ipaddr from "ipaddr.js";
import type { Block } from "@/lib/domain/causes/error-codes";
import type { Environment } from "@/lib/schemas/actor";

export type Network = [ipaddr.IPv4 | ipaddr.IPv6, number];

export interface Destination {
  url: string;
  environment: Environment;
  allowHttp: boolean;
  setByTenant: boolean;
}

/** Where a URL leads, and which addresses may be used to get there. */
export interface Route {
  /** Routes share connections only if their keys are equal, so no route borrows another's allowance. */
  key: string;
  origin: string;
  hostname: string;
  port: number;
  secure: boolean;
  allowedNetworks: Network[];
  mayBePublic: boolean;
}

/** The only IPv6 space that is given out. The rest includes old ways to spell an IPv4 address. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function parseNetworks(cidrs: readonly string[]): Network[] {
  return cidrs.map((cidr) => ipaddr.parseCIDR(cidr));
}

export function routeTo({ url, environment, allowHttp, setByTenant }: Destination, networks: Network[]): Route {
  const { origin, hostname, port, protocol } = new URL(url);
  const secure = protocol === "https:";
  const mayBePublic = secure || environment === "test" || (allowHttp && !setByTenant);
  return {
    key: `${origin} ${setByTenant} ${mayBePublic}`,
    origin,
    hostname: hostname.replace(/^\[|\]$/g, ""),
    port: port ? Number(port) : secure ? 443 : 80,
    secure,
    allowedNetworks: setByTenant ? [] : networks,
    mayBePublic,
  };
}

function blockOf(route: Route, address: string): Block | null {
  const ip = ipaddr.process(address);
  if (route.allowedNetworks.some((network) => ip.kind() === network[0].kind() && ip.match(network))) return null;
  if (ip.range() !== "unicast" || (ip.kind() === "ipv6" && !ip.match(GLOBAL_IPV6))) return "BLOCKED_ADDRESS";
  return route.mayBePublic ? null : "BLOCKED_HTTP";
}

/** Whether this is an address, and one that the route may not use. */
export function blocksAddress(route: Route, address = ""): boolean {
  return ipaddr.isValid(address) && blockOf(route, address) !== null;
}

/** Those of a name's addresses that the route may connect to or, if there are none, why not. */
export function permittedAddresses(route: Route, addresses: string[]): string[] | Block {
  const blocks = addresses.map((address) => blockOf(route, address));
  const permitted = addresses.filter((_, index) => blocks[index] === null);
  return permitted.length > 0 ? permitted : (blocks[0] ?? "BLOCKED_ADDRESS");
}
