import { z } from "zod";
import {
  eventTypeNameSchema,
  hasRoundedNumber,
  idSchema,
  limitSchema,
  pageQuery,
  ROUNDED_NUMBER,
  safeText,
  tenantSchema,
  timeSchema,
  timestampSchema,
} from "./common";

const referenceSchema = safeText(200);

export const eventInputSchema = z.strictObject({
  type: eventTypeNameSchema,
  data: z.unknown().nonoptional("is required; it may be any JSON value").describe("Sent byte for byte as published"),
  tenant: tenantSchema.nullish(),
  reference: referenceSchema.nullish().describe("Your own label to search by, such as an order number"),
});
export type EventInput = z.input<typeof eventInputSchema>;

/** An event without its data: the reply to a publish, and a row of the list. */
export const publishedEventSchema = z.object({
  id: z.string(),
  type: z.string(),
  tenant: z.string(),
  reference: z.string().nullable(),
  deliveryCount: z.int().describe("How many endpoints it was queued for when it was published"),
  createdAt: timestampSchema,
});
export type PublishedEvent = z.infer<typeof publishedEventSchema>;

export const eventSchema = publishedEventSchema.extend({
  payloadAvailable: z.boolean().describe("False once the payload has been erased or has expired; data is then null"),
  data: z.unknown().describe("Exactly as published"),
});
export type Event = z.infer<typeof eventSchema>;

/** `data` stays text until it leaves, because parsing it would round large numbers and reorder keys. */
export type EventWithText = Omit<Event, "data"> & { dataText: string | null };

export const eventQuerySchema = z.strictObject({
  type: eventTypeNameSchema.optional(),
  tenant: tenantSchema.optional(),
  reference: referenceSchema.optional(),
  createdAfter: timeSchema.optional().describe("Exclusive"),
  createdBefore: timeSchema.optional().describe("Exclusive"),
  ...pageQuery("evt"),
});
export type EventQuery = z.input<typeof eventQuerySchema>;

export const resendInputSchema = z.strictObject({ webhookId: idSchema });
export type ResendInput = z.input<typeof resendInputSchema>;

export const eventTypeSchema = z.object({
  type: z.string(),
  description: z.string().nullable(),
  firesWhen: z.string().nullable(),
  example: z.unknown(),
  createdAt: timestampSchema,
});
export type EventType = z.infer<typeof eventTypeSchema>;

export const eventTypeInputSchema = z.strictObject({
  description: safeText(2000).nullish(),
  firesWhen: safeText(2000).nullish().describe("Shown to someone who wonders why no such event has arrived"),
  example: z
    .unknown()
    .refine((example) => !hasRoundedNumber(example), ROUNDED_NUMBER)
    .optional()
    .describe("A sample of data"),
});
export type EventTypeInput = z.input<typeof eventTypeInputSchema>;

export const eventTypeQuerySchema = z.strictObject({ limit: limitSchema, cursor: eventTypeNameSchema.optional() });
export type EventTypeQuery = z.input<typeof eventTypeQuerySchema>;
