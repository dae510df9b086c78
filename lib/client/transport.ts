import { HookwellError } from "./error";
import { withLongNumbers, wrapLongNumbers } from "./filters";

export interface HookwellOptions {
  apiKey: string;
  /** Where Hookwell runs, without `/v1`. */
  baseUrl: string;
  /** Tries after the first. 4 by default. */
  maxRetries?: number;
  /** For each try. 40 seconds by default, which outlasts the slowest ping. */
  timeoutMs?: number;
}

export interface ApiRequest {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: object;
  body?: unknown;
  idempotencyKey?: string;
  /** Repeating it would repeat its effect. */
  once?: boolean;
  /** The reply is not JSON. */
  text?: boolean;
}

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 60_000;
/** What a proxy in front of Hookwell answers while it is busy or restarting. */
const PASSING_STATUSES = [429, 502, 503, 504];
/** Where requests and replies have filters. */
const ENDPOINTS_PATH = /^\/v1\/webhooks(\/[^/]+)?$/;

function retryAfterMs(header: string | null): number | undefined {
  if (header === null) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

function parseJson(text: string): { error?: Pick<HookwellError, "code" | "message" | "retryable"> } | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function replyError({ status, headers }: Response, text: string, idempotencyKey?: string): HookwellError {
  const error = parseJson(text)?.error;
  const fallback = {
    code: "unexpected_response" as const,
    message: `The reply, with status ${status}, did not come from Hookwell's API. Check baseUrl and any proxy.`,
    retryable: PASSING_STATUSES.includes(status),
  };
  const wait = retryAfterMs(headers.get("retry-after"));
  return new HookwellError({ ...(error?.code ? error : fallback), status, retryAfterMs: wait, idempotencyKey });
}

/** Sends requests, and repeats those that are safe to repeat. */
export class Transport {
  readonly #options: Required<HookwellOptions>;

  constructor({ apiKey, baseUrl, maxRetries = 4, timeoutMs = 40_000 }: HookwellOptions) {
    // Checked here, because fetch would put a malformed key in its error's message.
    if (!/^hw_(live|test)_[\x21-\x7e]+$/.test(apiKey)) {
      throw new TypeError("apiKey must be a Hookwell key: hw_live_… or hw_test_…, with no spaces or line breaks.");
    }
    if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
      throw new TypeError("baseUrl must be where Hookwell runs, such as http://127.0.0.1:3000.");
    }
    this.#options = { apiKey, baseUrl: baseUrl.replace(/\/+$/, ""), maxRetries, timeoutMs };
  }

  async send<Result>(request: ApiRequest): Promise<Result> {
    const body = JSON.stringify(ENDPOINTS_PATH.test(request.path) ? withLongNumbers(request.body) : request.body);
    for (let retries = 0; ; retries++) {
      const outcome = await this.#try(request, body);
      if (!(outcome instanceof HookwellError)) return outcome.result as Result;
      const backoff = Math.min(FIRST_PAUSE_MS * 2 ** retries * (0.5 + Math.random() / 2), LONGEST_PAUSE_MS);
      const pause = Math.max(outcome.retryAfterMs ?? 0, backoff);
      if (!outcome.retryable || request.once || retries >= this.#options.maxRetries || pause > LONGEST_PAUSE_MS) {
        throw outcome;
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  async #try(request: ApiRequest, body: string | undefined): Promise<{ result: unknown } | HookwellError> {
    const { apiKey, baseUrl, timeoutMs } = this.#options;
    const { method, idempotencyKey } = request;
    const url = new URL(baseUrl + request.path);
    for (const [name, value] of Object.entries(request.query ?? {})) {
      if (value != null) url.searchParams.set(name, value instanceof Date ? value.toISOString() : String(value));
    }
    const headers = new Headers({ authorization: `Bearer ${apiKey}` });
    if (body !== undefined) headers.set("content-type", "application/json");
    if (idempotencyKey !== undefined) headers.set("idempotency-key", idempotencyKey);

    let response: Response;
    let text: string;
    try {
      // Following a redirect could turn a POST into a GET, whose 200 would pass for success.
      response = await fetch(url, {
        method,
        headers,
        body,
        redirect: "manual",
        signal: AbortSignal.timeout(timeoutMs),
      });
      text = await response.text();
    } catch (cause) {
      const message = `Hookwell at ${url.origin} did not answer. Check that it is running and that baseUrl is right.`;
      return new HookwellError({ code: "connection_failed", message, retryable: true, idempotencyKey, cause });
    }
    if (response.status === 204) return { result: undefined };
    const json = ENDPOINTS_PATH.test(request.path) ? wrapLongNumbers(text) : text;
    const result = response.ok ? (request.text ? text : parseJson(json)) : undefined;
    return result === undefined ? replyError(response, text, idempotencyKey) : { result };
  }
}
