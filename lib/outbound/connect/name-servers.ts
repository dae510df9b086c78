import { Resolver } from "node:dns/promises";
import { setTimeout as sleep } from "node:timers/promises";

/** Asks for exactly this name, and needs no thread. Rejects with an error that has a `code`. */
export type Query = (name: string) => Promise<string[]>;

/** How long an IPv6 answer may keep an IPv4 one waiting (RFC 8305's resolution delay). */
const IPV6_GRACE_MS = 50;
const PATIENCE = { timeout: 2_000, tries: 3 };

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

/** Without `servers`, they are those that the system has now. */
export function queryNameServers(servers?: string[]): Query {
  const dns = new Resolver(PATIENCE);
  if (servers) dns.setServers(servers);
  const others = dns.getServers().slice(1);
  const askOthers = others.length > 0 && queryNameServers(others);
  return async (name) => {
    const ipv6 = dns.resolve6(name).catch(() => []);
    try {
      return [...(await dns.resolve4(name)), ...(await Promise.race([ipv6, sleep(IPV6_GRACE_MS, [])]))];
    } catch (error) {
      const addresses = await ipv6;
      if (addresses.length > 0) return addresses;
      // Node goes on to the next server when one is silent, but not when one says that it cannot answer.
      if (askOthers && ["ESERVFAIL", "EREFUSED"].includes(codeOf(error))) return askOthers(name);
      throw error;
    }
  };
}
