import { createHash } from "node:crypto";
import { z } from "zod";
import { aboutEvent, type EventSpan, readBatchBody, readEventBody } from "@/lib/domain/json/publish-body";
import type { NewEvent } from "@/lib/queue/intake/publication";
import type { Context } from "@/lib/runtime/context";
import type { Actor } from "@/lib/schemas/actor";
import { Refusal } from "@/lib/schemas/errors";
import { type EventInput, eventInputSchema, type PublishedEvent } from "@/lib/schemas/event";
import { authorize, writableTenant } from "../access";
import { checkIdempotencyKey, idempotencyKeyReused } from "../idempotency";
import { validate } from "../validate";

const batchSchema = z.strictObject({ events: z.array(eventInputSchema).min(1, "must hold at least one event") });

function toNewEvent(actor: Actor, input: EventInput, span: EventSpan): NewEvent {
  if (span.fieldCount !== Object.keys(input).length) {
    throw new Refusal("invalid_request", "The event gives one of its fields twice. Give each once.");
  }
  const tenant = writableTenant(actor, input.tenant);
  return { type: input.type, tenant, reference: input.reference ?? null, data: span.data as Buffer };
}

function digest(operation: string, events: NewEvent[]): string {
  const hash = createHash("sha256").update(operation);
  for (const { type, tenant, reference, data } of events) {
    hash.update(JSON.stringify([type, tenant, reference, data.length])).update(data);
  }
  return hash.digest("base64url");
}

async function publish(ctx: Context, operation: string, events: NewEvent[], key?: string): Promise<PublishedEvent[]> {
  checkIdempotencyKey(key);
  // A batch for several tenants keeps its key under the first.
  const { tenant } = events[0] as NewEvent;
  const idempotency = key === undefined ? null : { key, tenant, requestDigest: digest(operation, events) };
  const receipt = await ctx.runtime.intake.publish(ctx.actor.environment, events, idempotency);
  if ("accepted" in receipt) return receipt.accepted;
  if (receipt.earlier.requestDigest !== idempotency?.requestDigest) throw idempotencyKeyReused();
  return JSON.parse(receipt.earlier.result);
}

/** Takes the request's bytes, because `data` must go out exactly as it came in. */
export async function publishEvent(ctx: Context, body: Buffer, idempotencyKey?: string): Promise<PublishedEvent> {
  authorize(ctx, "events.publish");
  const { outline, events: spans } = readEventBody(body);
  const event = toNewEvent(ctx.actor, validate(eventInputSchema, outline), spans[0] as EventSpan);
  return (await publish(ctx, "event", [event], idempotencyKey))[0] as PublishedEvent;
}

export async function publishBatch(
  ctx: Context,
  body: Buffer,
  idempotencyKey?: string,
): Promise<{ data: PublishedEvent[] }> {
  authorize(ctx, "events.publish");
  const { outline, events: spans } = readBatchBody(body);
  const events = validate(batchSchema, outline).events.map((input, index) => {
    try {
      return toNewEvent(ctx.actor, input, spans[index] as EventSpan);
    } catch (error) {
      throw aboutEvent(index, error);
    }
  });
  return { data: await publish(ctx, "batch", events, idempotencyKey) };
}
