import { lookup } from "node:dns/promises";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { codeOf, type Query, queryNameServers } from "./name-servers";
import { type ResolverEnv, searchList } from "./search-list";

/** Gives a name's addresses, or rejects with an error that has a `code`. */
export type Resolve = (hostname: string) => Promise<string[]>;

interface ResolverOptions {
  hostsFile?: string;
  configFile?: string;
  env?: ResolverEnv;
  nameServers?: string[];
  askSystem?: Resolve;
}

interface Dns {
  config: string;
  namesToTry(hostname: string): string[];
  query: Query;
}

const REMEMBER_MS = 5_000;
/** Long enough for a lost query to be sent again, and short enough to leave an attempt most of its time. */
const SEARCH_PATIENCE_MS = 3_000;
/** The name servers said no, so the next name is worth a try. */
const REFUSALS = new Set(["ENOTFOUND", "ENODATA", "ESERVFAIL", "EREFUSED", "ECONNREFUSED", "EBADNAME"]);
/** Names of the local network, for which systemd-resolved reports a failure although the system may know them. */
const LOCAL_NAME = /^[^.]+$|\.local\.?$/;

/**
 * `dns.lookup` runs on a few shared threads, where slow names would stall all others. So this does what the system
 * does with the hosts file and resolv.conf, which needs no thread, and leaves it only the names that those lack.
 */
export function createResolver(options: ResolverOptions = {}): Resolve {
  const { hostsFile = "/etc/hosts", configFile = "/etc/resolv.conf", env = process.env, nameServers } = options;
  const askSystem = oneAtATime(options.askSystem ?? systemLookup);

  let latest: Dns | undefined;
  const dns = remembered(async (path) => {
    const config = await readOrEmpty(path);
    // Kept while the file stays the same, since it has learned which servers are down.
    if (latest?.config !== config) {
      latest = { config, namesToTry: searchList(config, env), query: queryNameServers(nameServers) };
    }
    return latest;
  });

  async function search(hostname: string): Promise<string[]> {
    const { namesToTry, query } = await dns(configFile);
    let brokenDomain: unknown;
    const names = namesToTry(hostname);
    for (const [index, name] of names.entries()) {
      try {
        const answer = query(name);
        return await (index < names.indexOf(hostname) ? unlessSilent(answer, () => query(hostname)) : answer);
      } catch (error) {
        if (!REFUSALS.has(codeOf(error))) throw error;
        if (codeOf(error) === "ESERVFAIL" && name === hostname && !LOCAL_NAME.test(name)) brokenDomain = error;
      }
    }
    if (brokenDomain) throw brokenDomain;
    return askSystem(hostname);
  }

  const hosts = remembered(readHosts);
  return remembered(async (hostname) => {
    const name = hostname.replace(/\.$/, "");
    if (name === "localhost" || name.endsWith(".localhost")) return ["127.0.0.1", "::1"];
    return (await hosts(hostsFile)).get(name) ?? search(hostname);
  });
}

/** As in glibc, silence ends the search but the name is still tried as it is. The first to give addresses wins. */
async function unlessSilent(answer: Promise<string[]>, askBareName: () => Promise<string[]>): Promise<string[]> {
  const heard = answer.then(
    () => true,
    (error) => REFUSALS.has(codeOf(error)),
  );
  if (await Promise.race([heard, sleep(SEARCH_PATIENCE_MS, false, { ref: false })])) return answer;
  return Promise.any([answer, askBareName()]).catch(() => answer);
}

/** Node gives lookups two threads, and one must stay free for the database's name. */
function oneAtATime(resolve: Resolve): Resolve {
  let last: Promise<unknown> = Promise.resolve();
  return (hostname) => {
    const answer = last.then(() => resolve(hostname));
    last = answer.catch(() => {});
    return answer;
  };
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

function readOrEmpty(path: string): Promise<string> {
  return readFile(path, "utf8").catch(() => "");
}

async function readHosts(path: string): Promise<Map<string, string[]>> {
  const hosts = new Map<string, string[]>();
  for (const line of (await readOrEmpty(path)).split("\n")) {
    const [address = "", ...names] = line.replace(/#.*/, "").trim().toLowerCase().split(/\s+/);
    if (isIP(address)) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}

async function systemLookup(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}
