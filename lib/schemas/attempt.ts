import { z } from "zod";

export const causeSchema = z.enum([
  "timeout",
  "connect_timeout",
  "dns",
  "connection_refused",
  "connection_reset",
  "tls_certificate",
  "tls_protocol",
  "invalid_response",
  "destination_blocked",
  "redirect",
  "login_redirect",
  "auth_rejected",
  "secret_rotated",
  "csrf_rejected",
  "firewall_challenge",
  "wrong_path",
  "method_not_allowed",
  "gone",
  "payload_too_large",
  "payload_rejected",
  "rate_limited",
  "gateway_error",
  "server_error",
  "unexpected_status",
  "sender_error",
]);
export type Cause = z.infer<typeof causeSchema>;

const phaseMs = z.int().nullable();

export const timingsSchema = z.object({
  dnsMs: phaseMs,
  connectMs: phaseMs,
  tlsMs: phaseMs,
  waitMs: phaseMs,
  readMs: phaseMs,
});
export type Timings = z.infer<typeof timingsSchema>;

/** What diagnosis needs beyond the status. Stored with the attempt, so it holds no secret and no query string. */
export interface AttemptFacts {
  address?: string;
  certificate?: { fingerprint: string; issuer: string; expiresAt: string };
  errorCode?: string;
  redirectTo?: string;
  retryAfterSeconds?: number;
  bodyBytes?: number;
}

/** What came of one request, for a ping and a delivery alike. `cause` is null exactly when it succeeded. */
export interface Outcome {
  /** Milliseconds since the epoch. */
  at: number;
  durationMs: number;
  statusCode: number | null;
  error: string | null;
  cause: Cause | null;
  timings: Timings;
  preview: string | null;
  facts: AttemptFacts;
}

/** One element of a delivery's `attempts` column. Its number is its position, from 1. */
export interface StoredAttempt extends Outcome {
  /** The endpoint's version that the attempt used. */
  revision: number;
  worker: string;
}
