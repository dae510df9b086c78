import type { Tx } from "@/lib/db/client";
import { enqueueAgain } from "@/lib/queue/changes/enqueue";
import type { PayloadFormat } from "@/lib/schemas/endpoint";
import { Refusal } from "@/lib/schemas/errors";

export interface Destination {
  /** `auto-disabled` and `deleted` end what waits; `paused` keeps it. */
  state: "enabled" | "paused" | "auto-disabled" | "deleted";
  payloadFormat: PayloadFormat;
}

/** Keeps the endpoint as it is until the commit, so that no delivery slips in behind a disable or a delete. */
export async function holdEndpoint(tx: Tx, id: string): Promise<Destination | undefined> {
  const [destination] = await tx.$queryRaw<Destination[]>`
    SELECT payload_format AS "payloadFormat", CASE
      WHEN deleted_at IS NOT NULL THEN 'deleted'
      WHEN status = 'enabled' THEN 'enabled'
      WHEN disabled_reason = 'auto' THEN 'auto-disabled'
      ELSE 'paused' END AS state
    FROM endpoint WHERE id = ${id} FOR SHARE`;
  return destination;
}

export function endpointDisabled(): Refusal {
  return new Refusal("webhook_endpoint_disabled", "The endpoint is disabled. Enable it first.");
}

interface Again {
  eventId: string;
  endpointId: string;
  payloadFormat: PayloadFormat;
  replayOf: string | null;
}

/** Queues one new delivery of a stored event for a held endpoint, and returns its id. */
export async function sendAgain(tx: Tx, destination: Destination, again: Again): Promise<string> {
  const [id] = await enqueueAgain(tx, [{ ...again, keepsFormat: again.replayOf !== null, background: false }]);
  if (!id) {
    throw new Refusal(
      "webhook_delivery_event_unavailable",
      "The event's payload was erased or has expired, so it cannot be sent again. Publish it as a new event.",
    );
  }
  // Checked last, so that nobody is told to enable an endpoint for an event that could not be sent anyway.
  if (destination.state !== "enabled") throw endpointDisabled();
  return id;
}
