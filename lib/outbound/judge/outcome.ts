import { causeOfReply } from "@/lib/domain/causes/reply-causes";
import { MASK, maskUrl } from "@/lib/domain/secrets/masking";
import { previewOf, redact } from "@/lib/domain/secrets/redaction";
import { MAX_REPLY_BYTES } from "@/lib/outbound/connect/connections";
import { networkFailure } from "@/lib/outbound/connect/dial";
import type { ExchangeResult, HttpReply } from "@/lib/outbound/connect/exchange";
import type { Message, WebhookRequest } from "@/lib/outbound/render";
import { type Failure, isFailure } from "@/lib/outbound/stage";
import type { Target } from "@/lib/outbound/target";
import { databaseNow } from "@/lib/platform/clock";
import type { AttemptFacts, Cause, Outcome } from "@/lib/schemas/attempt";
import { compressionOf, inflate } from "./inflate";
import { parseRetryAfter } from "./retry-after";

/** What is known of an attempt before it has a result. */
export interface StartedAttempt {
  target: Target;
  message: Message;
  request: WebhookRequest;
  at: number;
}

/** What was measured, whatever the result. */
type Trace = Pick<Outcome, "at" | "durationMs" | "timings" | "facts">;

const USUAL_REPLY_BYTES = 512;
const MAX_LOCATION_LENGTH = 2_048;

/** Turns a reply, or the lack of one, into what is stored. It gives a promise only for a compressed reply. */
export function judgeExchange(
  attempt: StartedAttempt,
  { reply, timings, facts }: ExchangeResult,
  durationMs: number,
): Outcome | Promise<Outcome> {
  const trace = { at: attempt.at, durationMs, timings, facts };
  if (isFailure(reply)) return failedOutcome(trace, reply);
  const body = (reply.chunks.length === 1 && reply.chunks[0]) || Buffer.concat(reply.chunks);
  const compression = compressionOf(reply.headers["content-encoding"]);
  if (!compression) return repliedOutcome(attempt, trace, reply, body);
  return inflate(body, compression).then((inflated) => repliedOutcome(attempt, trace, reply, inflated));
}

/** An attempt that failed before it came to connect. */
export function unsentOutcome(at: number, durationMs: number, failure: Failure): Outcome {
  const timings = { dnsMs: null, connectMs: null, tlsMs: null, waitMs: null, readMs: null };
  return failedOutcome({ at, durationMs, timings, facts: {} }, failure);
}

/** An attempt, begun at `at`, that ended in an exception. The exception's text may hold anything, so it is not kept. */
export function senderFault(at: number): Outcome {
  return unsentOutcome(at, Math.max(0, databaseNow() - at), networkFailure("SENDER_FAULT", null));
}

function failedOutcome({ at, durationMs, timings, facts }: Trace, { code, cause, error }: Failure): Outcome {
  const withCode = { ...facts, errorCode: code };
  return { at, durationMs, statusCode: null, error, cause, timings, preview: null, facts: withCode };
}

function repliedOutcome(attempt: StartedAttempt, trace: Trace, reply: HttpReply, body: Buffer): Outcome {
  const { at, durationMs, timings } = trace;
  const refusal = reply.status < 300 ? null : describeRefusal(attempt, trace, reply, body);
  return {
    at,
    durationMs,
    statusCode: reply.status,
    error: null,
    cause: refusal?.cause ?? null,
    timings,
    preview: preview(attempt, body),
    facts: refusal?.facts ?? trace.facts,
  };
}

function sensitiveValues({ target, request }: StartedAttempt): string[] {
  return [...target.sensitive, ...request.sensitive];
}

function preview(attempt: StartedAttempt, body: Buffer): string | null {
  const { target } = attempt;
  if (body.length === 0) return null;
  if (target.usualReply?.body.equals(body)) return target.usualReply.preview;
  const text = previewOf(body.toString("utf8", 0, MAX_REPLY_BYTES), sensitiveValues(attempt));
  // A copy, because a chunk keeps the whole of the socket's read buffer alive.
  if (body.length <= USUAL_REPLY_BYTES) target.usualReply = { body: Buffer.copyBytesFrom(body), preview: text };
  return text;
}

function describeRefusal(
  attempt: StartedAttempt,
  trace: Trace,
  { status, headers }: HttpReply,
  body: Buffer,
): { cause: Cause; facts: AttemptFacts } {
  const { target, message, request, at } = attempt;
  const facts = { ...trace.facts };
  const location = status < 400 ? redirectTarget(target, first(headers.location)) : null;
  if (location) facts.redirectTo = withoutSecrets(location, attempt);
  if (status === 413) facts.bodyBytes = request.body.length;
  if (status === 429 || status === 503) {
    facts.retryAfterSeconds = parseRetryAfter(first(headers["retry-after"]), at + trace.durationMs);
  }
  const cause = causeOfReply({
    status,
    headers,
    text: body.toString("utf8", 0, MAX_REPLY_BYTES),
    movedTo: location && bare(location.pathname) !== bare(target.path) ? location : null,
    secretRetired: secretRetired(target, message.lastSuccessAt, at),
  });
  return { cause, facts };
}

function secretRetired({ secrets }: Target, lastSuccessAt: number | null, now: number): boolean {
  if (lastSuccessAt === null) return false;
  return secrets.some(
    ({ createdAt, expiresAt }) =>
      expiresAt !== null && createdAt <= lastSuccessAt && lastSuccessAt < expiresAt && expiresAt <= now,
  );
}

function redirectTarget({ link, path }: Target, location: string | undefined): URL | null {
  const base = link.remote.origin + path;
  if (!location || location.length > MAX_LOCATION_LENGTH || !URL.canParse(location, base)) return null;
  const url = new URL(location, base);
  return /^https?:$/.test(url.protocol) ? url : null;
}

/** Drops the query, and masks each path segment that the endpoint's own URL would mask or that echoes a secret. */
function withoutSecrets({ origin, pathname }: URL, attempt: StartedAttempt): string {
  const own = bare(attempt.target.path).split("/");
  const sensitive = sensitiveValues(attempt);
  const harmless = (segment: string) => own.includes(segment) || redact(segment, sensitive) === segment;
  return maskUrl(origin + pathname.replace(/[^/]+/g, (segment) => (harmless(segment) ? segment : MASK)));
}

function first(header: string | string[] | undefined): string | undefined {
  return Array.isArray(header) ? header[0] : header;
}

function bare(path: string): string {
  return path.replace(/\/?(?:\?.*)?$/, "");
}
