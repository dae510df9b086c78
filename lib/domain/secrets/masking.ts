import { Refusal } from "@/lib/schemas/errors";

export const MASK = "****";

const URL_PARTS = /^(https?:\/\/)(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?/i;
const MIN_TOKEN_LENGTH = 16;
/** A word in lower, upper or camel case, perhaps with a short number after it. */
const WORD = /^(?:[a-z]{1,19}|[A-Z]{1,12}|[a-z]{0,19}(?:[A-Z][a-z]{2,19})+)?\d{0,4}$/;

function looksLikeToken(text: string): boolean {
  return text === MASK || (text.length >= MIN_TOKEN_LENGTH && !text.split(/[-_.]/).every((part) => WORD.test(part)));
}

/**
 * Rewrites each private part of a URL and drops its fragment, which is never sent. The rest keeps its spelling.
 * `place` names a part in a way that survives edits elsewhere in the URL.
 */
function rewritePrivateParts(url: string, rewrite: (value: string, place: string) => string): string {
  const [, scheme = "", userInfo, host = "", path = "", query] = URL_PARTS.exec(url) ?? [];
  const seen = new Map<string, number>();
  const part = (value: string, kind: string): string => {
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return value && rewrite(value, `${kind} ${seen.get(kind)}`);
  };
  const ifToken = (value: string, kind: string): string => (looksLikeToken(value) ? part(value, kind) : value);

  // A user name with no password is itself the credential, as in https://API_KEY:@host.
  const credentials = userInfo?.replace(/^([^:]*)(:?)(.*)$/, (_, user: string, colon: string, password: string) =>
    password ? `${user}:${part(password, "password")}` : part(user, "user") + colon,
  );
  const segments = path.split("/").map((segment) => ifToken(segment, "path"));
  const parameters = query?.split("&").map((parameter) => {
    // A parameter with no value, or with only base64's padding for one, may itself be a token.
    const name = /^[^=]*=(?==*[^=])/.exec(parameter)?.[0];
    return name ? name + part(parameter.slice(name.length), name) : ifToken(parameter, "query");
  });
  const authority = credentials === undefined ? host : `${credentials}@${host}`;
  return scheme + authority + segments.join("/") + (parameters ? `?${parameters.join("&")}` : "");
}

export function maskUrl(url: string): string {
  return rewritePrivateParts(url, () => MASK);
}

/** The parts of a URL that are masked when it is read. */
export function privateParts(url: string): string[] {
  const parts: string[] = [];
  rewritePrivateParts(url, (value) => {
    parts.push(value);
    return value;
  });
  return parts;
}

export function sameHost(a: string, b: string): boolean {
  return new URL(a).host === new URL(b).host;
}

/** Puts back the parts of `stored` that `url` has masks for. They never move to another host. */
export function unmaskUrl(url: string, stored?: string): string {
  const known = new Map<string, string>();
  if (stored && sameHost(url, stored)) {
    rewritePrivateParts(stored, (value, place) => {
      known.set(place, value);
      return value;
    });
  }
  return rewritePrivateParts(url, (value, place) => {
    const real = value === MASK ? known.get(place) : value;
    if (real !== undefined) return real;
    throw new Refusal(
      "invalid_request",
      `url has a masked part (${MASK}) with no value stored for that host and place. Send the whole URL.`,
    );
  });
}

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.keys(headers).map((name) => [name, MASK]));
}

export function unmaskHeaders(headers: Record<string, string>, stored: Record<string, string> = {}): typeof headers {
  const known = new Map(Object.entries(stored).map(([name, value]) => [name.toLowerCase(), value]));
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => {
      const real = value === MASK ? known.get(name.toLowerCase()) : value;
      if (real !== undefined) return [name, real];
      throw new Refusal("invalid_request", `headers.${name} is masked, but has no stored value. Send its real value.`);
    }),
  );
}
