import { z } from "zod";
import { EventData } from "@/lib/domain/routing/event-data";
import { findMismatches } from "@/lib/domain/routing/filter/mismatches";
import { compileFilter } from "@/lib/domain/routing/matching";
import { readLatestEvents } from "@/lib/history/events/latest";
import { idTime } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import { createEndpointSchema } from "@/lib/schemas/endpoint";
import { authorize, writableTenant } from "../access";
import { validate } from "../validate";
import { filterColumn } from "./columns";

const SAMPLE_SIZE = 20;
const EXCERPT_LENGTH = 300;

const { tenant, eventTypes, filter } = createEndpointSchema.shape;
export const previewFilterSchema = z.strictObject({ tenant, eventTypes, filter });

export interface PreviewedEvent {
  id: string;
  type: string;
  createdAt: string;
  /** The start of its data. */
  excerpt: string;
  matches: boolean;
  /** Where the filter takes one of its numbers for a string, or the reverse. */
  mismatches: string[];
}

/** Tries a filter on the tenant's latest events of the given types, newest first. */
export async function previewFilter(
  ctx: Context,
  input: z.input<typeof previewFilterSchema>,
): Promise<PreviewedEvent[]> {
  authorize(ctx, "events.read");
  const query = validate(previewFilterSchema, input);
  const owner = { environment: ctx.actor.environment, tenant: writableTenant(ctx.actor, query.tenant) };
  const events = await readLatestEvents(ctx.runtime.db, owner, query.eventTypes, SAMPLE_SIZE);

  const json = filterColumn(query.filter);
  const passes = compileFilter(json);
  return events.flatMap(({ id, type, data }) => {
    if (!data) return [];
    const text = new TextDecoder().decode(data);
    const excerpt = text.slice(0, EXCERPT_LENGTH).toWellFormed();
    const payload = new EventData(data);
    const mismatches = json === null ? [] : findMismatches(json, payload);
    return { id, type, createdAt: idTime(id).toISOString(), excerpt, matches: passes(payload), mismatches };
  });
}
