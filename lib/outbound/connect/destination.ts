import ipaddr from "ipaddr.js";
import type { Block } from "@/lib/domain/causes/error-codes";
import type { Environment } from "@/lib/schemas/actor";

export type Network = [ipaddr.IPv4 | ipaddr.IPv6, number];

/** A URL, with the settings that decide where it may lead. */
export interface Destination {
  url: string;
  environment: Environment;
  allowHttp: boolean;
  setByTenant: boolean;
}

/** The host and port that a URL leads to, and which addresses may be used to get there. */
export interface Remote {
  /** Remotes share connections only if their keys are equal, so none borrows another's allowance. */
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

export function remoteOf({ url, environment, allowHttp, setByTenant }: Destination, networks: Network[]): Remote {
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

function blockOf(remote: Remote, address: string): Block | null {
  const ip = ipaddr.process(address);
  if (remote.allowedNetworks.some((network) => ip.kind() === network[0].kind() && ip.match(network))) return null;
  if (ip.range() !== "unicast" || (ip.kind() === "ipv6" && !ip.match(GLOBAL_IPV6))) return "BLOCKED_ADDRESS";
  return remote.mayBePublic ? null : "BLOCKED_HTTP";
}

/** Whether this is an address, and one that may not be used for this remote. */
export function blocksAddress(remote: Remote, address = ""): boolean {
  return ipaddr.isValid(address) && blockOf(remote, address) !== null;
}

/** Those of a name's addresses that may be connected to or, if there are none, why not. */
export function permittedAddresses(remote: Remote, addresses: string[]): string[] | Block {
  const blocks = addresses.map((address) => blockOf(remote, address));
  const permitted = addresses.filter((_, index) => blocks[index] === null);
  return permitted.length > 0 ? permitted : (blocks[0] ?? "BLOCKED_ADDRESS");
}
