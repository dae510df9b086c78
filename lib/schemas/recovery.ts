import { z } from "zod";
import { timeSchema, timestampSchema } from "./common";

const recoveryKindSchema = z.enum(["failed", "missed", "pending"]);
export type RecoveryKind = z.infer<typeof recoveryKindSchema>;

export const recoveryInputSchema = z
  .strictObject({
    since: timeSchema.describe("Events published at this time or later"),
    until: timeSchema.nullish().describe("Events published at this time or earlier. Now, if left out"),
    include: z
      .array(recoveryKindSchema)
      .min(1, "must name at least one of failed, missed and pending, or be left out")
      .default(recoveryKindSchema.options),
    dryRun: z.boolean().default(false).describe("Only count"),
  })
  .refine(({ since, until }) => !until || !(until < since), { path: ["until"], error: "must not be before since" });
export type RecoveryInput = z.input<typeof recoveryInputSchema>;

const recoveryCountsSchema = z.object({
  failed: z.int().describe("Events whose delivery failed"),
  missed: z.int().describe("Events published while the endpoint was disabled"),
  pending: z.int().describe("Waiting deliveries, which are made due now"),
  unavailable: z.int().describe("Failed or missed events that cannot be sent, because their payload is gone"),
});
export type RecoveryCounts = z.infer<typeof recoveryCountsSchema>;

export const recoveryPreviewSchema = z.object({ counts: recoveryCountsSchema });
export type RecoveryPreview = z.infer<typeof recoveryPreviewSchema>;

export const recoverySchema = z.object({
  id: z.string(),
  status: z.enum(["running", "done", "canceled"]),
  counts: recoveryCountsSchema.describe("What it found when it began"),
  queued: z.int().describe("Deliveries created or made due so far, out of failed + missed + pending"),
  since: timestampSchema,
  until: timestampSchema,
  include: z.array(recoveryKindSchema),
  createdAt: timestampSchema,
  finishedAt: timestampSchema.nullable(),
});
export type Recovery = z.infer<typeof recoverySchema>;
