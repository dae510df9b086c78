const HERE = "http://hookwell.invalid";

/** Where to go after signing in. Anyone can write the link that names it, so it must stay on this server. */
export function localPath(wanted: unknown): string {
  const url = typeof wanted === "string" ? URL.parse(wanted, HERE) : null;
  return url?.origin === HERE && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}
