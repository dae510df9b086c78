import { explainAttempt } from "@/lib/domain/causes/catalogue";
import { pingEvent } from "@/lib/domain/payload/ping-event";
import { newId } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import type { PingResult } from "@/lib/schemas/diagnosis";
import { authorize } from "../access";
import { findEndpoint } from "./find";
import { targetSpec } from "./target";

/** Sends one signed event of type `ping`. Nothing is stored, so it never counts for or against the endpoint. */
export async function pingEndpoint(ctx: Context, id: string): Promise<PingResult> {
  authorize(ctx, "endpoints.operate");
  const { sender, cipher } = ctx.runtime;
  const endpoint = await findEndpoint(ctx, id);
  const outcome = await sender.send(sender.prepare(targetSpec(cipher, endpoint)), {
    event: pingEvent(newId("evt"), endpoint),
    format: endpoint.payloadFormat,
    deliveryId: null,
    attempt: 1,
    replayed: false,
    lastSuccessAt: endpoint.health.lastSuccessAt?.getTime() ?? null,
  });
  const { statusCode, error, cause, durationMs, timings, preview } = outcome;
  return {
    success: cause === null,
    statusCode,
    error,
    cause,
    durationMs,
    timings,
    responsePreview: preview,
    explanation: cause && explainAttempt(outcome, endpoint.url),
  };
}
