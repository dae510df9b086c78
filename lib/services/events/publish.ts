import { createHash } from "node:crypto";
import { z } from "zod";
import { MAX_NESTING, nestedTooDeeply, parseJson } from "@/lib/domain/json-body";
import { type EventSpan, outlineBody } from "@/lib/domain/publish-body";
import type { NewEvent } from "@/lib/queue/intake";
import type { Actor } from "@/lib/schemas/actor";
import { isRefusal, Refusal } from "@/lib/schemas/errors";
import { type EventInput, eventInputSchema, type PublishedEvent } from "@/lib/schemas/event";
import { authorize, writableTenant } from "../access";
import type { Context } from "../context";
import { checkIdempotencyKey, idempotencyKeyReused } from "../idempotency";
import { validate } from "../validate";

const MAX_EVENT_BYTES = 2 ** 20;
const MAX_BATCH_EVENTS = 1_000;

const batchLengthSchema = z.strictObject({ events: z.array(z.unknown()).min(1, "must hold at least one event") });
const batchSchema = z.object({ events: z.array(eventInputSchema) });

function read(body: Buffer, eventDepth: number): { json: unknown; spans: EventSpan[] } {
  const { events, nesting } = outlineBody(body, eventDepth);
  if (nesting > MAX_NESTING) throw nestedTooDeeply();
  return { json: parseJson(body), spans: events };
}

function toNewEvent(actor: Actor, input: EventInput, span: EventSpan): NewEvent {
  if (span.bytes > MAX_EVENT_BYTES) {
    throw new Refusal("payload_too_large", "The event is over the limit of 1 MiB. Send a link to large content.");
  }
  if (span.memberCount !== Object.keys(input).length) {
    throw new Refusal("invalid_request", "The event gives one of its fields twice. Give each once.");
  }
  const tenant = writableTenant(actor, input.tenant);
  return { type: input.type, tenant, reference: input.reference ?? null, data: span.data };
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
  const { json, spans } = read(body, 1);
  const event = toNewEvent(ctx.actor, validate(eventInputSchema, json), spans[0] as EventSpan);
  return (await publish(ctx, "event", [event], idempotencyKey))[0] as PublishedEvent;
}

export async function publishBatch(
  ctx: Context,
  body: Buffer,
  idempotencyKey?: string,
): Promise<{ data: PublishedEvent[] }> {
  authorize(ctx, "events.publish");
  const { json, spans } = read(body, 3);
  if (validate(batchLengthSchema, json).events.length > MAX_BATCH_EVENTS) {
    throw new Refusal(
      "payload_too_large",
      "events is over the limit of 1,000 for a batch. Split it into smaller batches.",
    );
  }
  const inputs = validate(batchSchema, json).events;
  if (spans.length !== inputs.length) throw new Refusal("invalid_request", "events is given twice. Give it once.");
  const events = inputs.map((input, index) => {
    try {
      return toNewEvent(ctx.actor, input, spans[index] as EventSpan);
    } catch (error) {
      throw isRefusal(error) ? new Refusal(error.code, `events[${index}]: ${error.message}`) : error;
    }
  });
  return { data: await publish(ctx, "batch", events, idempotencyKey) };
}
