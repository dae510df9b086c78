import { lookup, Resolver } from "node:dns/promises";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";

/** Gives a name's addresses, or rejects with an error that has a `code`. */
export type Resolve = (hostname: string) => Promise<string[]>;

interface ResolverOptions {
  hostsFile?: string;
  nameServers?: string[];
  askSystem?: Resolve;
}

const REMEMBER_MS = 5_000;
/** How long an IPv6 answer may keep an IPv4 one waiting (RFC 8305's resolution delay). */
const IPV6_GRACE_MS = 50;
/** The name servers said no at once, so the system may know better and is unlikely to be slow. */
const PROMPT_REFUSALS = new Set(["ENOTFOUND", "ENODATA", "EREFUSED", "ECONNREFUSED", "EBADNAME"]);

/**
 * `dns.lookup` runs on a few shared threads, where slow names would stall all others. So the hosts file and the name
 * servers, which need no thread, are asked first, and the system only for what they lack, such as search domains.
 */
export function createResolver(options: ResolverOptions = {}): Resolve {
  const { hostsFile = "/etc/hosts", nameServers, askSystem = systemLookup } = options;
  const dns = new Resolver({ timeout: 2_000, tries: 3 });
  if (nameServers) dns.setServers(nameServers);

  async function askNameServers(hostname: string): Promise<string[]> {
    const ipv6 = dns.resolve6(hostname).catch(() => []);
    try {
      return [...(await dns.resolve4(hostname)), ...(await Promise.race([ipv6, sleep(IPV6_GRACE_MS, [])]))];
    } catch (error) {
      const addresses = await ipv6;
      if (addresses.length > 0) return addresses;
      if (PROMPT_REFUSALS.has((error as NodeJS.ErrnoException).code ?? "")) return askSystem(hostname);
      throw error;
    }
  }

  const hosts = remembered(readHosts);
  return remembered(async (hostname) => {
    const name = hostname.replace(/\.$/, "");
    if (name === "localhost" || name.endsWith(".localhost")) return ["127.0.0.1", "::1"];
    return (await hosts(hostsFile)).get(name) ?? askNameServers(hostname);
  });
}

/** Callers that ask at once share one answer, which is then kept for a moment. Failures are not kept. */
function remembered<T extends object>(find: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const cache = new LRUCache<string, T>({
    max: 10_000,
    ttl: REMEMBER_MS,
    ignoreFetchAbort: true,
    fetchMethod: (key) => find(key),
  });
  return (key) => cache.forceFetch(key);
}

async function readHosts(path: string): Promise<Map<string, string[]>> {
  const hosts = new Map<string, string[]>();
  for (const line of (await readFile(path, "utf8").catch(() => "")).split("\n")) {
    const [address = "", ...names] = line.replace(/#.*/, "").trim().toLowerCase().split(/\s+/);
    if (isIP(address)) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}

async function systemLookup(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}
