import { meaningOfError, type Phase } from "@/lib/domain/causes/error-codes";
import { causeOfReply, type ReplyFacts } from "@/lib/domain/causes/reply-causes";
import { MASK, maskUrl } from "@/lib/domain/secrets/masking";
import { previewOf, redact } from "@/lib/domain/secrets/redaction";
import type { Message, SignedRequest } from "@/lib/outbound/sign/request";
import type { Target } from "@/lib/outbound/target";
import { databaseNow } from "@/lib/platform/clock";
import type { AttemptFacts, Cause, Outcome, Timings } from "@/lib/schemas/attempt";
import { compressionOf, inflate, MAX_REPLY_BYTES } from "./inflate";
import { parseRetryAfter } from "./retry-after";

/** What is known of an attempt, whatever its result. */
export interface Trace {
  target: Target;
  message: Message;
  request: SignedRequest;
  at: number;
  durationMs: number;
  timings: Timings;
  facts: AttemptFacts;
}

export interface Reply {
  status: number;
  headers: ReplyFacts["headers"];
  chunks: Buffer[];
  bytes: number;
}

const USUAL_REPLY_BYTES = 512;
const MAX_LOCATION_LENGTH = 2_048;

export function failedOutcome(
  trace: Pick<Trace, "at" | "durationMs" | "timings" | "facts">,
  code: string,
  phase: Phase,
  certificateRefused: boolean,
): Outcome {
  const { at, durationMs, timings, facts } = trace;
  const { cause, error } = meaningOfError(code, phase, certificateRefused);
  const withCode = { ...facts, errorCode: code };
  return { at, durationMs, statusCode: null, error, cause, timings, preview: null, facts: withCode };
}

/** An attempt, begun at `at`, that ended in an exception. The exception's text may hold anything, so it is not kept. */
export function senderFault(at: number): Outcome {
  const timings = { dnsMs: null, connectMs: null, tlsMs: null, waitMs: null, readMs: null };
  return failedOutcome(
    { at, durationMs: Math.max(0, databaseNow() - at), timings, facts: {} },
    "SENDER_FAULT",
    "connect",
    false,
  );
}

export function repliedOutcome(trace: Trace, reply: Reply): Outcome | Promise<Outcome> {
  const body = (reply.chunks.length === 1 && reply.chunks[0]) || Buffer.concat(reply.chunks);
  const compression = compressionOf(reply.headers["content-encoding"]);
  if (!compression) return judge(trace, reply, body);
  return inflate(body, compression).then((inflated) => judge(trace, reply, inflated));
}

function judge(trace: Trace, reply: Reply, body: Buffer): Outcome {
  const { at, durationMs, timings } = trace;
  const failure = reply.status < 300 ? null : describeFailure(trace, reply, body);
  return {
    at,
    durationMs,
    statusCode: reply.status,
    error: null,
    cause: failure?.cause ?? null,
    timings,
    preview: preview(trace, body),
    facts: failure?.facts ?? trace.facts,
  };
}

function preview({ target, request }: Trace, body: Buffer): string | null {
  if (body.length === 0) return null;
  if (target.usualReply?.body.equals(body)) return target.usualReply.preview;
  const signatures = request.signature.split(" ").map((signature) => signature.slice("v1,".length));
  const text = previewOf(body.toString("utf8", 0, MAX_REPLY_BYTES), [...target.sensitive, ...signatures]);
  // A copy, because a chunk keeps the whole of the socket's read buffer alive.
  if (body.length <= USUAL_REPLY_BYTES) target.usualReply = { body: Buffer.copyBytesFrom(body), preview: text };
  return text;
}

function describeFailure(trace: Trace, reply: Reply, body: Buffer): { cause: Cause; facts: AttemptFacts } {
  const { target, message, at } = trace;
  const { status, headers } = reply;
  const facts = { ...trace.facts };
  const location = status < 400 ? redirectTarget(target, first(headers.location)) : null;
  if (location) facts.redirectTo = withoutSecrets(location, target);
  if (status === 413) facts.bodyBytes = message.body.length;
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

function redirectTarget({ route, path }: Target, location: string | undefined): URL | null {
  const base = route.origin + path;
  if (!location || location.length > MAX_LOCATION_LENGTH || !URL.canParse(location, base)) return null;
  const url = new URL(location, base);
  return /^https?:$/.test(url.protocol) ? url : null;
}

/** Drops the query, and masks each path segment that the endpoint's own URL would mask or that echoes a secret. */
function withoutSecrets({ origin, pathname }: URL, target: Target): string {
  const own = bare(target.path).split("/");
  const harmless = (segment: string) => own.includes(segment) || redact(segment, target.sensitive) === segment;
  return maskUrl(origin + pathname.replace(/[^/]+/g, (segment) => (harmless(segment) ? segment : MASK)));
}

function first(header: string | string[] | undefined): string | undefined {
  return Array.isArray(header) ? header[0] : header;
}

function bare(path: string): string {
  return path.replace(/\/?(?:\?.*)?$/, "");
}
