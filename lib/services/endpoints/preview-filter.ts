import { z } from "zod";
import { EventData } from "@/lib/domain/routing/event-data";
import { findMismatches } from "@/lib/domain/routing/filter/mismatches";
import { compileFilter, matchesType } from "@/lib/domain/routing/matching";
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
  const { db } = ctx.runtime;
  const groups = await db.eventGroup.findMany({
    where: { environment: ctx.actor.environment, tenant: writableTenant(ctx.actor, query.tenant) },
  });
  const groupIds = groups.filter(({ type }) => matchesType(query.eventTypes, type)).map(({ id }) => id);
  const latest = await db.$queryRaw<{ id: string }[]>`
    SELECT e.id
    FROM unnest(${groupIds}::int[]) AS g (id),
      LATERAL (SELECT id FROM event WHERE group_id = g.id ORDER BY id DESC LIMIT ${SAMPLE_SIZE}) AS e
    ORDER BY e.id DESC
    LIMIT ${SAMPLE_SIZE}`;
  const events = await db.event.findMany({
    where: { id: { in: latest.map(({ id }) => id) } },
    orderBy: { id: "desc" },
  });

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
