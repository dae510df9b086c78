interface CurlRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

/** Inside single quotes a POSIX shell reads nothing but the closing quote. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** A call to the API, in which every given text stays text. A body is sent as JSON. */
export function curlCommand({ method, url, headers, body }: CurlRequest): string {
  const allHeaders = body === undefined ? headers : { "Content-Type": "application/json", ...headers };
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}${quoted(url)}`,
    ...Object.entries(allHeaders).map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    ...(body === undefined ? [] : [`--data-raw ${quoted(body)}`]),
  ].join(" \\\n  ");
}
