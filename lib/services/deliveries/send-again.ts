import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { enqueueAgain } from "@/lib/queue/changes/enqueue";
import type { QueueTx } from "@/lib/queue/transaction";
import type { PayloadFormat } from "@/lib/schemas/endpoint";
import { Refusal } from "@/lib/schemas/errors";

interface Again {
  eventId: string;
  payloadFormat: PayloadFormat;
  replayOf: string | null;
}

/** Queues one new delivery of a stored event for an endpoint that `pinEndpoint` returned, and returns its id. */
export async function sendAgain(tx: QueueTx, endpoint: StoredEndpoint, again: Again): Promise<string> {
  const [id] = await enqueueAgain(tx, [
    { ...again, endpointId: endpoint.id, keepsFormat: again.replayOf !== null, background: false },
  ]);
  if (!id) {
    throw new Refusal(
      "webhook_delivery_event_unavailable",
      "The event's payload was erased or has expired, so it cannot be sent again. Publish it as a new event.",
    );
  }
  // Checked last, so that nobody is told to enable an endpoint for an event that could not be sent anyway.
  if (endpoint.state !== "enabled")
    throw new Refusal("webhook_endpoint_disabled", "The endpoint is disabled. Enable it first.");
  return id;
}
