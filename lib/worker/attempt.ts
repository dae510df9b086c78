import { UNTRUSTED_CODES } from "@/lib/domain/causes/error-codes";
import { afterFailure } from "@/lib/domain/retry";
import { blocksAddress } from "@/lib/outbound/connect/destination";
import { senderFault } from "@/lib/outbound/judge/outcome";
import type { Target } from "@/lib/outbound/sender";
import { databaseNow } from "@/lib/platform/clock";
import type { Job } from "@/lib/queue/attempts/job";
import type { Runtime } from "@/lib/runtime/context";
import type { Outcome } from "@/lib/schemas/attempt";
import type { LaneEndpoint } from "./lanes/endpoint";
import type { Lane } from "./lanes/lane";
import type { Finished } from "./results/ledger";

/**
 * Whether Hookwell itself is at fault. It is when it refuses an address or a certificate that it accepted before: the
 * receiver has not changed, so the allowed networks or the trusted authorities must have.
 */
function isOwnFailure({ cause, facts }: Outcome, { link: { remote } }: Target, lane: Lane): boolean {
  const worked = lane.lastSuccess?.facts;
  switch (cause) {
    case "destination_blocked":
      return [remote.hostname, worked?.address].some((address) => blocksAddress(remote, address));
    case "tls_certificate":
      return (
        UNTRUSTED_CODES.has(facts.errorCode ?? "") &&
        worked?.certificate !== undefined &&
        worked.certificate.fingerprint === facts.certificate?.fingerprint
      );
    default:
      return cause === "sender_error";
  }
}

/** Sends one job and works out what is to become of its delivery. It never rejects. */
export async function attempt(
  { sender, log }: Runtime,
  worker: string,
  lane: Lane,
  endpoint: LaneEndpoint,
  job: Job,
): Promise<Finished> {
  const target = endpoint.target as Target;
  const at = databaseNow();
  let outcome: Outcome;
  try {
    outcome = await sender.send(target, {
      event: job.event,
      format: job.payloadFormat,
      deliveryId: job.id,
      attempt: job.attemptCount + 1,
      replayed: job.replayed,
      lastSuccessAt: lane.lastSuccess?.at ?? null,
    });
  } catch (error) {
    log.error({ err: error, deliveryId: job.id }, "An attempt failed inside Hookwell");
    outcome = senderFault(at);
  }
  // The policy may have changed while the request was out.
  const { retryPolicy } = lane.endpoint ?? endpoint;
  const ownFailure = isOwnFailure(outcome, target, lane);
  const next = outcome.cause === null ? null : afterFailure(retryPolicy, job, outcome, ownFailure);
  return {
    lane,
    endpoint,
    eventType: job.event.type,
    deliveryId: job.id,
    endpointId: endpoint.id,
    lease: lane.lease,
    attemptCount: job.attemptCount,
    attempt: Object.assign(outcome, { revision: endpoint.version, worker }),
    extra: next?.extra ?? false,
    ownFailure,
    retryAt: next && performance.now() + next.delayMs,
  };
}
