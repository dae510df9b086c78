import { maskUrl } from "./secrets/masking";

const IS_URL = /^https?:\/\//i;

/** What was pasted, without a URL's password or tokens, so that it can travel in a query string. */
export function withoutSecrets(text: string): string {
  return IS_URL.test(text.trim()) ? maskUrl(text.trim()) : text;
}

/** The part of the text to look for among endpoints. Of a URL that is its host and path, as they are stored. */
export function endpointNeedle(text: string): string {
  if (!IS_URL.test(text)) return text;
  const [address = ""] = maskUrl(text).replace(IS_URL, "").split("?");
  return address.replace(/^[^/]*@/, "").replace(/\/$/, "");
}

/** The first id in the text, which may be a whole log line or a link. */
export function idIn(text: string): string | undefined {
  return /\b(?:wh|evt|del|rec)_[0-9a-z]{22}\b/.exec(text)?.[0];
}
