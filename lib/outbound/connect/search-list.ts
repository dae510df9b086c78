/** The variables that override resolv.conf. */
export interface ResolverEnv {
  [name: string]: string | undefined;
  LOCALDOMAIN?: string;
  RES_OPTIONS?: string;
}

const MAX_NDOTS = 15;

/** Reads the text of a resolv.conf, and gives the names that the system tries for a host name, in its order. */
export function searchList(config: string, env: ResolverEnv): (hostname: string) => string[] {
  const linesOf = (keyword: RegExp) => config.split("\n").flatMap((line) => keyword.exec(line)?.[1] ?? []);
  const domains = (env.LOCALDOMAIN ?? linesOf(/^(?:search|domain)\s([^#;]*)/).at(-1))?.match(/\S+/g) ?? [];
  const options = [...linesOf(/^options\s([^#;]*)/), env.RES_OPTIONS].join(" ");
  const ndots = Math.min(Number([...options.matchAll(/\bndots:(\d+)/g)].at(-1)?.[1] ?? 1), MAX_NDOTS);

  return (hostname) => {
    if (hostname.endsWith(".")) return [hostname];
    const searched = domains.map((domain) => `${hostname}.${domain}`.replace(/\.+$/, ""));
    const dots = hostname.split(".").length - 1;
    return [...new Set(dots >= ndots ? [hostname, ...searched] : [...searched, hostname])];
  };
}
