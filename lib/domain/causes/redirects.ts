import { MASK } from "@/lib/domain/secrets/masking";

const withoutSlash = (path: string) => path.replace(/\/$/, "");
const withoutWww = (hostname: string) => hostname.replace(/^www\./, "");

/** What sets a redirect's target apart from the endpoint's URL, in words. */
export function redirectDifferences(endpointUrl: string, redirectTo: string): string[] {
  const [from, to] = [new URL(endpointUrl), new URL(redirectTo)];
  const differences: string[] = [];
  if (from.protocol !== to.protocol) differences.push(`the scheme (${to.protocol}//)`);
  if (from.hostname !== to.hostname) {
    differences.push(withoutWww(from.hostname) === withoutWww(to.hostname) ? "the www prefix" : "the host");
  }
  if (from.port !== to.port) differences.push("the port");
  if (from.pathname !== to.pathname) {
    differences.push(withoutSlash(from.pathname) === withoutSlash(to.pathname) ? "a trailing slash" : "the path");
  }
  return differences;
}

/** The target with the endpoint's credentials and query. Never on another host, and never down from HTTPS. */
export function suggestUrl(endpointUrl: string, redirectTo: string): string | null {
  const [from, to] = [new URL(endpointUrl), new URL(redirectTo)];
  const masks = (url: URL) => url.pathname.split(MASK).length;
  const downgrade = from.protocol === "https:" && to.protocol === "http:";
  if (from.hostname !== to.hostname || downgrade || masks(from) !== masks(to)) return null;
  if (redirectDifferences(endpointUrl, redirectTo).length === 0) return null;
  return Object.assign(to, { username: from.username, password: from.password, search: from.search }).href;
}
