import { z } from "zod";
import { timeSchema, timestampSchema } from "./common";
import { createEndpointSchema } from "./endpoint";

export const recoveryKindSchema = z.enum(["failed", "missed", "pending", "unmatched"]);
export type RecoveryKind = z.infer<typeof recoveryKindSchema>;

export const recoveryInputSchema = z
  .strictObject({
    since: timeSchema.describe("Events published at this time or later"),
    until: timeSchema.nullish().describe("Events published at this time or earlier. Now, if left out"),
    include: z
      .array(recoveryKindSchema)
      .min(1, "must name at least one of failed, missed, pending and unmatched, or be left out")
      .default(["failed", "missed", "pending"]),
    eventTypes: createEndpointSchema.shape.eventTypes.describe(
      "Only events of these types: names, *, or a prefix such as invoice.*",
    ),
    enable: z.boolean().default(false).describe("Enables the endpoint in the same step. Needs endpoints:write too"),
    dryRun: z.boolean().default(false).describe("Only count"),
  })
  .refine(({ since, until }) => !until || !(until < since), { path: ["until"], error: "must not be before since" });
export type RecoveryInput = z.input<typeof recoveryInputSchema>;

const recoveryCountsSchema = z.object({
  failed: z.int().describe("Events whose delivery failed"),
  missed: z.int().describe("Events published while the endpoint was disabled"),
  pending: z.int().describe("Waiting deliveries, which are made due now"),
  unmatched: z
    .int()
    .describe("Events that the endpoint's subscription matches now, but did not when they were published"),
  excluded: z
    .int()
    .describe("Failed or missed events that are not sent, because its present subscription leaves them out"),
  unavailable: z.int().describe("Events that cannot be sent, because their payload is gone"),
});
export type RecoveryCounts = z.infer<typeof recoveryCountsSchema>;

export const recoveryPreviewSchema = z.object({ counts: recoveryCountsSchema });
export type RecoveryPreview = z.infer<typeof recoveryPreviewSchema>;

export const recoverySchema = z.object({
  id: z.string(),
  status: z.enum(["running", "done", "canceled"]),
  counting: z.boolean().describe("It is still finding what to do, so counts may rise"),
  counts: recoveryCountsSchema.describe("What it found to do"),
  queued: z.int().describe("Deliveries created or made due so far, out of failed + missed + pending + unmatched"),
  since: timestampSchema,
  until: timestampSchema,
  include: z.array(recoveryKindSchema),
  eventTypes: z.array(z.string()),
  createdAt: timestampSchema,
  finishedAt: timestampSchema.nullable(),
});
export type Recovery = z.infer<typeof recoverySchema>;
