import { z } from "zod";
import { causeSchema, timingsSchema } from "./attempt";
import { pageQuery, timeSchema, timestampSchema } from "./common";

export const healthSchema = z.enum(["healthy", "degraded", "failing", "disabled", "idle"]);
export type Health = z.infer<typeof healthSchema>;

export const findingCauseSchema = z.enum([
  ...causeSchema.options,
  "endpoint_disabled",
  "not_subscribed",
  "filtered_out",
  "blocked_by_order",
  "no_events",
  "slow_responses",
  "certificate_expiring",
]);
export type FindingCause = z.infer<typeof findingCauseSchema>;

export const findingSchema = z.object({
  cause: findingCauseSchema,
  title: z.string(),
  evidence: z.array(z.string()),
  fix: z.string(),
  count: z.int().describe("The attempts, events or deliveries that the finding is about."),
  ongoing: z.boolean(),
  firstSeenAt: timestampSchema.nullable(),
  lastSeenAt: timestampSchema.nullable(),
  sampleDeliveryId: z.string().nullable(),
  suggestedUrl: z.string().nullable().describe("After a redirect on the same host, the `url` to save instead."),
});
export type Finding = z.infer<typeof findingSchema>;

export const changeSchema = z.object({
  field: z.enum(["url", "secret", "headers", "address", "certificate"]),
  summary: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  at: timestampSchema.describe("When the change was made or, if it was made at the receiver, first noticed."),
  by: z.string().nullable(),
});
export type Change = z.infer<typeof changeSchema>;

export const diagnosisQuerySchema = z.strictObject({ since: timeSchema.optional() });

export const diagnosisSchema = z.object({
  health: healthSchema,
  lastSuccessAt: timestampSchema.nullable(),
  findings: z.array(findingSchema).describe("The ongoing and most frequent first."),
  changes: z.array(changeSchema).describe("What differs between the last success and the first failure after it."),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

export const routingQuerySchema = z.strictObject(pageQuery("wh"));

export const routingEntrySchema = z.object({
  webhookId: z.string(),
  outcome: z.enum(["created_later", "not_subscribed", "filtered_out", "endpoint_disabled", "matched"]),
  deliveryId: z.string().nullable(),
});
export type RoutingEntry = z.infer<typeof routingEntrySchema>;

export const pingResultSchema = z.object({
  success: z.boolean(),
  statusCode: z.int().nullable(),
  error: z.string().nullable(),
  cause: causeSchema.nullable(),
  durationMs: z.int(),
  timings: timingsSchema,
  responsePreview: z.string().nullable(),
  explanation: findingSchema.pick({ title: true, evidence: true, fix: true, suggestedUrl: true }).nullable(),
});
export type PingResult = z.infer<typeof pingResultSchema>;
