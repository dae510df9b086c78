import type { ErrorCode } from "@/lib/schemas/errors";

/** `connection_failed` and `unexpected_response` come from the client; the rest are the API's. */
export type HookwellErrorCode = ErrorCode | "connection_failed" | "unexpected_response";

interface Details {
  code: HookwellErrorCode;
  message: string;
  retryable: boolean;
  status?: number;
  retryAfterMs?: number;
  idempotencyKey?: string;
  cause?: unknown;
}

export class HookwellError extends Error {
  override readonly name = "HookwellError";
  readonly code: HookwellErrorCode;
  /** Null when no reply came. */
  readonly status: number | null;
  readonly retryable: boolean;
  readonly retryAfterMs: number | null;
  /** The key that the request was sent with. Pass it to a later try, and the work is still done only once. */
  readonly idempotencyKey: string | null;

  constructor({ code, message, retryable, status, retryAfterMs, idempotencyKey, cause }: Details) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.status = status ?? null;
    this.retryable = retryable;
    this.retryAfterMs = retryAfterMs ?? null;
    this.idempotencyKey = idempotencyKey ?? null;
  }
}
