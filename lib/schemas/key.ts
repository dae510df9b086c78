import { z } from "zod";
import { environmentSchema, scopeSchema } from "./actor";
import { pageQuery, safeText, tenantSchema, timestampSchema } from "./common";

export const createKeySchema = z.strictObject({
  name: safeText(200).trim().min(1, "must not be empty"),
  environment: environmentSchema.optional().describe("By default, that of the key that makes it."),
  tenant: tenantSchema.nullable().optional().describe("Limits the key to one tenant."),
  scopes: z
    .array(scopeSchema)
    .min(1, "must name at least one scope")
    .default(["events:write", "events:read", "webhooks:read"]),
});
export type CreateKeyInput = z.input<typeof createKeySchema>;

export const listKeysSchema = z.strictObject(pageQuery("key"));
export type ListKeysInput = z.input<typeof listKeysSchema>;

export const apiKeySchema = z.object({
  id: z.string(),
  name: z.string(),
  environment: environmentSchema,
  tenant: z.string().nullable(),
  scopes: z.array(scopeSchema),
  hint: z.string().describe("The key's last four characters."),
  createdAt: timestampSchema,
  revokedAt: timestampSchema.nullable(),
});
export type ApiKey = z.infer<typeof apiKeySchema>;

export const createdKeySchema = apiKeySchema.extend({ key: z.string().describe("Shown only this once.") });
export type CreatedKey = z.infer<typeof createdKeySchema>;
