// An endpoint's masked values may be the staff's credentials, and on a shared host any other URL may be the tenant's own.
// So the endpoint lists what its tenant entered: `url` for all of the URL's private parts, and `headers.NAME` for a value.
import { MASK, privateParts } from "./masking";

interface Values {
  url: string;
  headers: Record<string, string>;
}

export interface StoredValues extends Values {
  enteredByTenant: string[];
}

export interface LeftBehind {
  url: boolean;
  headers: string[];
}

const headerEntry = (name: string): string => `headers.${name.toLowerCase()}`;
const hostOf = (url: string): string | null => (URL.canParse(url) ? new URL(url).host : null);

export function tenantMayReadUrl({ enteredByTenant }: Pick<StoredValues, "enteredByTenant">): boolean {
  return enteredByTenant.includes("url");
}

/**
 * The masks in a tenant's change of URL whose values do not go with it. Its own do, but not to another host, since
 * one of its people may not read what another entered.
 */
export function leftBehind(stored: StoredValues, edit: Values): LeftBehind {
  const own = hostOf(edit.url) === hostOf(stored.url) ? stored.enteredByTenant : [];
  return {
    url: privateParts(edit.url).includes(MASK) && !own.includes("url"),
    headers: Object.keys(edit.headers).filter(
      (name) => edit.headers[name] === MASK && !own.includes(headerEntry(name)),
    ),
  };
}

/** What counts as the tenant's after an edit, in which a mask keeps a value, and with it who entered it. */
export function enteredByTenantAfter(before: string[], edit: Values, byTenant: boolean): string[] {
  const values = new Map(Object.entries(edit.headers).map(([name, value]) => [headerEntry(name), [value]]));
  const inUrl = privateParts(edit.url);
  if (inUrl.length > 0) values.set("url", inUrl);
  return [...values.keys()].filter((entry) =>
    values.get(entry)?.every((value) => (value === MASK ? before.includes(entry) : byTenant)),
  );
}
