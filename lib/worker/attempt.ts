import { formatPayload, type Payload } from "@/lib/domain/payload-format";
import { retryDelayMs } from "@/lib/domain/retry";
import type { Sender, Target } from "@/lib/outbound/sender";
import type { Job } from "@/lib/queue/job";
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

/** Sends one job and works out what is to become of its delivery. */
export async function attempt(
  sender: Sender,
  worker: string,
  lane: Lane,
  endpoint: LaneEndpoint,
  job: Job,
): Promise<Finished> {
  const { body, contentType } = payloadOf(job);
  const number = job.attemptCount + 1;
  const outcome = await sender.send(endpoint.target as Target, {
    eventId: job.event.id,
    eventType: job.event.type,
    deliveryId: job.id,
    attempt: number,
    replayed: job.replayed,
    body,
    contentType,
    lastSuccessAt: lane.lastSuccessAt,
  });
  // The policy may have changed while the request was out.
  const { retryPolicy } = lane.endpoint ?? endpoint;
  const delay = outcome.cause === null ? null : retryDelayMs(retryPolicy, job.id, number, outcome);
  return {
    lane,
    endpoint,
    eventType: job.event.type,
    deliveryId: job.id,
    endpointId: endpoint.id,
    lease: lane.lease,
    attemptCount: job.attemptCount,
    attempt: Object.assign(outcome, { revision: endpoint.version, worker }),
    retryAt: delay === null ? null : performance.now() + delay,
  };
}
