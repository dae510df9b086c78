import { writeReport } from "@/lib/domain/diagnosis/report";
import { formatPayload, type OutgoingEvent } from "@/lib/domain/payload/format";
import { pingEvent } from "@/lib/domain/payload/ping-event";
import { maskHeaders } from "@/lib/domain/secrets/masking";
import { redact } from "@/lib/domain/secrets/redaction";
import { idTime, newId } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import { can } from "@/lib/schemas/actor";
import type { PayloadFormat } from "@/lib/schemas/endpoint";
import { authorize } from "../access";
import { findEndpoint } from "../endpoints/find";
import { openHeaders } from "../endpoints/target";
import { diagnoseEndpoint } from "./endpoint";

const MAX_QUOTED_PAYLOAD_BYTES = 4_096;

/** A diagnosis to hand to the endpoint's owner: no secret, and nothing that their own tenant could not see. */
export async function customerReport(ctx: Context, endpointId: string): Promise<string> {
  authorize(ctx, "endpoints.read");
  const endpoint = await findEndpoint(ctx, endpointId);
  const diagnosis = await diagnoseEndpoint({ ...ctx, actor: { ...ctx.actor, tenant: endpoint.tenant } }, endpointId);
  const sample = diagnosis.findings.find(({ sampleDeliveryId }) => sampleDeliveryId)?.sampleDeliveryId;
  const failed = sample && can(ctx.actor, "events.read") ? await quotableEvent(ctx, sample) : null;
  const event = failed ?? pingEvent(newId("evt"), endpoint);
  const { body, contentType } = formatPayload(endpoint.payloadFormat as PayloadFormat, event);
  const request = {
    url: endpoint.url,
    headers: maskHeaders(openHeaders(ctx.runtime.cipher, endpoint)),
    eventId: event.id,
    eventType: event.type,
    contentType,
    body: redact(body.toString(), []),
  };
  return writeReport(endpoint.id, diagnosis, request, new Date());
}

/** A delivery's event, if its payload is still kept and short enough to paste. */
async function quotableEvent({ runtime }: Context, deliveryId: string): Promise<OutgoingEvent | null> {
  const [event] = await runtime.db.$queryRaw<{ id: string; type: string; tenant: string; data: Uint8Array }[]>`
    SELECT id, type, tenant, data FROM event
    WHERE octet_length(data) <= ${MAX_QUOTED_PAYLOAD_BYTES} AND id = (
      SELECT event_id FROM queued_delivery WHERE id = ${deliveryId}
      UNION
      SELECT event_id FROM finished_delivery WHERE id = ${deliveryId}
    )`;
  return event ? { ...event, createdAt: idTime(event.id), data: Buffer.from(event.data) } : null;
}
