import { z } from "zod";
import { causeSchema, type StoredAttempt, timingsSchema } from "./attempt";
import { eventTypeNameSchema, idSchema, pageQuery, tenantSchema, timeSchema, timestampSchema } from "./common";
import { type PayloadFormat, payloadFormatSchema } from "./endpoint";

export const deliveryStatusSchema = z.enum(["pending", "delivering", "succeeded", "failed", "canceled"]);
export type DeliveryStatus = z.infer<typeof deliveryStatusSchema>;

const attemptSchema = z.object({
  number: z.int(),
  at: timestampSchema,
  statusCode: z.int().nullable(),
  error: z.string().nullable(),
  cause: causeSchema.nullable(),
  durationMs: z.number(),
  timings: timingsSchema,
});

export const deliverySchema = z.object({
  id: z.string(),
  eventId: z.string(),
  eventType: z.string(),
  tenant: z.string(),
  webhookId: z.string().optional().describe("Only for keys with the endpoints:read scope"),
  status: deliveryStatusSchema,
  payloadFormat: payloadFormatSchema,
  replayed: z.boolean().describe("Made by a replay, a resend or a recovery"),
  replayOf: z.string().nullable(),
  attemptCount: z.int(),
  nextAttemptAt: timestampSchema.nullable().describe("Set only while pending"),
  responseStatus: z.int().nullable(),
  responsePreview: z.string().nullable(),
  cause: causeSchema.nullable(),
  attempts: z.array(attemptSchema),
  createdAt: timestampSchema,
});
export type Delivery = z.infer<typeof deliverySchema>;

const STATUS_RULE = "must be an HTTP status code, from 100 to 999";

export const deliveryQuerySchema = z.strictObject({
  status: deliveryStatusSchema.optional(),
  eventId: idSchema.optional(),
  createdAfter: timeSchema.optional().describe("Exclusive"),
  createdBefore: timeSchema.optional().describe("Exclusive"),
  tenant: tenantSchema.optional(),
  eventType: eventTypeNameSchema.optional(),
  cause: causeSchema.optional().describe("Of the latest attempt"),
  responseStatus: z.coerce
    .number<number | string>(STATUS_RULE)
    .int(STATUS_RULE)
    .min(100, STATUS_RULE)
    .max(999, STATUS_RULE)
    .optional()
    .describe("Of the latest attempt"),
  webhookId: idSchema.optional().describe("Needs the endpoints:read scope"),
  ...pageQuery("del"),
});
export type DeliveryQuery = z.input<typeof deliveryQuerySchema>;

export const endpointDeliveryQuerySchema = deliveryQuerySchema.omit({ webhookId: true });
export type EndpointDeliveryQuery = z.input<typeof endpointDeliveryQuerySchema>;

/** Why a pending delivery is not being sent. `worker` means that nothing holds it back but getting a turn. */
export type WaitingOn =
  | { reason: "paused" }
  | { reason: "recovery" }
  | { reason: "order"; deliveryId: string }
  | { reason: "retry"; until: string }
  | { reason: "hold"; until: string }
  | { reason: "failing" }
  | { reason: "rateLimit"; limit: number }
  | { reason: "maxConcurrency"; limit: number }
  | { reason: "worker" };

/** `worker` is null for a tenant, who has no business with the sender's machines. */
export type InspectedAttempt = Omit<StoredAttempt, "worker"> & { number: number; worker: string | null };

/** The dashboard's view of a delivery. */
export interface InspectedDelivery extends Omit<Delivery, "attempts"> {
  attempts: InspectedAttempt[];
  endpoint: {
    id: string;
    url: string;
    description: string;
    status: "enabled" | "disabled" | "deleted";
    payloadFormat: PayloadFormat;
  };
  reference: string | null;
  /** The event's `data` as published, or null once it is no longer kept. */
  dataText: string | null;
  finishedAt: string | null;
  /** If every attempt fails. Null once finished. */
  lastPossibleAttemptAt: string | null;
  waitingOn: WaitingOn | null;
  /** An unfinished replay, whose format Retry now does not change. */
  keepsFormat: boolean;
  /** The deliveries whose `replayOf` is this one, newest first. */
  replays: Pick<Delivery, "id" | "status" | "createdAt">[];
}
