interface CurlRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string | null;
}

/** Inside single quotes a POSIX shell reads nothing but the closing quote. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** A command to paste into a shell. `more` is added as it is, so it must be quoted already. */
export function curlCommand({ method, url, headers, body }: CurlRequest, more: string[] = []): string {
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}${shellQuote(url)}`,
    ...Object.entries(headers).map(([name, value]) => `-H ${shellQuote(`${name}: ${value}`)}`),
    ...(body ? [`--data-raw ${shellQuote(body)}`] : []),
    ...more,
  ].join(" \\\n  ");
}
