import type { Logger } from "pino";
import { describeOutage, isDatabaseAway } from "@/lib/db/errors";
import { logOutage } from "@/lib/runtime/outage-log";
import { ERROR_STATUS, type ErrorCode, isRefusal } from "@/lib/schemas/errors";

const RETRY_AFTER_SECONDS = "1";

/** Headers stay a plain object, which @hono/node-server writes without building a `Headers`. */
export function jsonReply(status: number, json: string, headers?: Record<string, string>): Response {
  return new Response(json, {
    status,
    headers: { "content-type": "application/json", "cache-control": "no-store", ...headers },
  });
}

export function errorReply(code: ErrorCode, message: string): Response {
  const status = ERROR_STATUS[code];
  const headers: Record<string, string> = {};
  if (status === 401) headers["www-authenticate"] = "Bearer";
  if (status === 503) headers["retry-after"] = RETRY_AFTER_SECONDS;
  return jsonReply(status, JSON.stringify({ error: { code, message, retryable: status === 503 } }), headers);
}

/** The one place where an exception becomes a reply. Only a refusal's text reaches the caller. */
export function failureReply(error: unknown, log: Logger, unavailable: ErrorCode = "service_unavailable"): Response {
  if (isRefusal(error))
    return errorReply(error.code === "service_unavailable" ? unavailable : error.code, error.message);
  if (isDatabaseAway(error)) {
    logOutage(log, error, "Requests are being refused");
    return errorReply(unavailable, `${describeOutage(error)}. Try again in a moment.`);
  }
  log.error({ err: error }, "An API request failed");
  return errorReply("internal_error", "Hookwell could not complete this request. Its log has the reason.");
}
