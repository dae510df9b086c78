import { z } from "zod";
import { idSchema, pageQuery, safeText, tenantSchema, timestampSchema } from "./common";

export const listActivitySchema = z.strictObject(pageQuery("aud"));
export type ListActivityInput = z.input<typeof listActivitySchema>;

export const listAuditSchema = z.strictObject({
  action: safeText(100).optional(),
  tenant: tenantSchema.optional(),
  webhookId: idSchema.optional(),
  ...pageQuery("aud"),
});
export type ListAuditInput = z.input<typeof listAuditSchema>;

export const auditEntrySchema = z.object({
  id: z.string(),
  action: z.string().describe("Such as endpoint.updated or delivery.replayed."),
  actor: z.object({ kind: z.string(), id: z.string(), label: z.string() }),
  tenant: z.string().nullable(),
  targetId: z.string().nullable(),
  webhookId: z.string().nullable(),
  details: z.record(z.string(), z.unknown()),
  createdAt: timestampSchema,
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;
