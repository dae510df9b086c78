export const ERROR_STATUS = {
  invalid_request: 400,
  invalid_idempotency_key: 400,
  invalid_webhook_replay_request: 400,
  unauthorized: 401,
  insufficient_scope: 403,
  not_found: 404,
  webhook_not_found: 404,
  event_not_found: 404,
  webhook_delivery_not_found: 404,
  idempotency_key_reused: 409,
  external_id_taken: 409,
  recovery_running: 409,
  payload_too_large: 413,
  destination_blocked: 422,
  webhook_delivery_not_pending: 422,
  webhook_delivery_not_replayable: 422,
  webhook_delivery_event_unavailable: 422,
  webhook_endpoint_disabled: 422,
  internal_error: 500,
  service_unavailable: 503,
  idempotency_unavailable: 503,
  webhook_replay_unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A refusal whose message is written for the caller. Any other error's text stays in the log. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Goes by name, because Next bundles its own copy of the class. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}
