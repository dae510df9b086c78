import { z } from "zod";
import { idSchema } from "./common";
import { type Delivery, deliveryQuerySchema } from "./delivery";
import type { RoutingEntry } from "./diagnosis";
import type { EndpointState } from "./endpoint-state";
import { eventInputSchema, eventQuerySchema } from "./event";
import { RANGE_SECONDS, RANGES, type Range } from "./insights";

export const PAGE_ROWS = 50;

/** The dashboard's lists take the API's filters, and also a range that ends now and so moves with the clock. */
const range = z.enum(RANGES).optional();
export const deliveryRowsQuerySchema = deliveryQuerySchema.extend({ range });
export type DeliveryRowsQuery = z.input<typeof deliveryRowsQuerySchema>;
export const eventRowsQuerySchema = eventQuerySchema.extend({ range });
export type EventRowsQuery = z.input<typeof eventRowsQuerySchema>;

/** Turns `range` into the API's `createdAfter`. A time that was given outright wins. */
export function withoutRange<Query extends { range?: Range; createdAfter?: string; createdBefore?: string }>({
  range,
  ...query
}: Query): Omit<Query, "range"> {
  if (!range || query.createdAfter || query.createdBefore) return query;
  return { ...query, createdAfter: new Date(Date.now() - RANGE_SECONDS[range] * 1_000).toISOString() };
}

export const byIdSchema = z.strictObject({ id: z.string() });
export const routingRowsQuerySchema = byIdSchema.extend({ cursor: idSchema.optional() });
export const selectionSchema = z.strictObject({ ids: z.array(idSchema).max(PAGE_ROWS) });

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export const jsonTextSchema = z.string().refine(isJson, 'must be JSON, such as {"id": 1}');

/** `data` is text, so that it is published exactly as it was typed. */
export const testEventSchema = eventInputSchema.extend({ data: jsonTextSchema });

/** A delivery as one line: its latest attempt, and where it goes. */
export interface DeliveryRow extends Omit<Delivery, "attempts"> {
  url: string | null;
  error: string | null;
  durationMs: number | null;
}

export interface RoutingRow extends RoutingEntry {
  url: string;
  /** The endpoint now. */
  status: "enabled" | "disabled" | "deleted";
  /** The endpoint when the event was published, if it existed. */
  atTheTime: { eventTypes: string[]; filter: string | null; state: EndpointState } | null;
  /** The newest delivery of the event to it, which may be a replay or a resend. */
  latest: DeliveryRow | null;
}
