import { writeReport } from "@/lib/domain/diagnosis/report";
import { pingEvent } from "@/lib/domain/payload/ping-event";
import { readEventOfDelivery } from "@/lib/history/events/of-delivery";
import { newId } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import { can } from "@/lib/schemas/actor";
import { authorize } from "../access";
import { findEndpoint } from "../endpoints/find";
import { targetSpec } from "../endpoints/target";
import { diagnoseEndpoint } from "./endpoint";

const MAX_QUOTED_PAYLOAD_BYTES = 4_096;

/** A diagnosis to hand to the endpoint's owner: no secret, and nothing that their own tenant could not see. */
export async function customerReport(ctx: Context, endpointId: string): Promise<string> {
  authorize(ctx, "endpoints.read");
  const endpoint = await findEndpoint(ctx, endpointId);
  const diagnosis = await diagnoseEndpoint({ ...ctx, actor: { ...ctx.actor, tenant: endpoint.tenant } }, endpointId);
  const sample = diagnosis.findings.find(({ sampleDeliveryId }) => sampleDeliveryId)?.sampleDeliveryId;
  const failed =
    sample && can(ctx.actor, "events.read")
      ? await readEventOfDelivery(ctx.runtime.db, sample, MAX_QUOTED_PAYLOAD_BYTES)
      : null;
  const event = failed ?? pingEvent(newId("evt"), endpoint);
  const { sender, cipher } = ctx.runtime;
  const script = sender.reproduce(targetSpec(cipher, endpoint), { event, format: endpoint.payloadFormat });
  const request = { url: endpoint.url, eventType: event.type, script };
  return writeReport(endpoint.id, diagnosis, request, new Date());
}
