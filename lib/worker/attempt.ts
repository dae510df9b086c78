import { formatPayload, type Payload } from "@/lib/domain/payload-format";
import { afterFailure } from "@/lib/domain/retry";
import { blocksAddress } from "@/lib/outbound/destination";
import { senderFault } from "@/lib/outbound/outcome";
import type { Target } from "@/lib/outbound/sender";
import type { Job } from "@/lib/queue/job";
import type { Outcome } from "@/lib/schemas/attempt";
import type { Runtime } from "@/lib/services/context";
import type { Lane } from "./lane";
import type { LaneEndpoint } from "./lane-endpoint";
import type { Finished } from "./ledger";

let latest: { job: Job; payload: Payload } | undefined;

/** An event's deliveries tend to start one after another, and can then share one body. */
function payloadOf(job: Job): Payload {
  if (latest?.job.event !== job.event || latest.job.payloadFormat !== job.payloadFormat) {
    latest = { job, payload: formatPayload(job.payloadFormat, job.event) };
  }
  return latest.payload;
}

/**
 * Whether Hookwell itself is at fault. A block is, if it would also stop the address in the URL or the one that last
 * worked: the receiver has then not moved, so the allowed networks must have changed.
 */
function isOwnFailure({ cause }: Outcome, { route }: Target, lane: Lane): boolean {
  if (cause !== "destination_blocked") return cause === "sender_error";
  return [route.hostname, lane.lastSuccess?.facts.address].some((address) => blocksAddress(route, address));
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
  const at = Date.now();
  let outcome: Outcome;
  try {
    const { body, contentType } = payloadOf(job);
    outcome = await sender.send(target, {
      eventId: job.event.id,
      eventType: job.event.type,
      deliveryId: job.id,
      attempt: job.attemptCount + 1,
      replayed: job.replayed,
      body,
      contentType,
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
