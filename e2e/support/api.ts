export interface ApiReply {
  status: number;
  headers: Headers;
  // biome-ignore lint/suspicious/noExplicitAny: a test's assertions are what check the shape of a reply
  body: any;
  text: string;
}

export interface CallOptions {
  /** Another key, or `null` for none. */
  key?: string | null;
  headers?: Record<string, string>;
}

/** A string or bytes are sent as they are; any other body as JSON. */
export type CallApi = (method: string, path: string, body?: unknown, options?: CallOptions) => Promise<ApiReply>;

export function apiCaller(url: string, defaultKey: string): CallApi {
  return async (method, path, body, { key = defaultKey, headers } = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(key === null ? {} : { authorization: `Bearer ${key}` }), ...headers },
      body: body instanceof Uint8Array ? Uint8Array.from(body) : typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text !== "" && response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : null, text };
  };
}
