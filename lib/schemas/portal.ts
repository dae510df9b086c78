import { z } from "zod";
import { SYSTEM_TENANT } from "./actor";
import { tenantSchema, timestampSchema } from "./common";

export const portalTenantSchema = z.strictObject({
  tenant: tenantSchema.refine((name) => name !== SYSTEM_TENANT, `must be a customer: ${SYSTEM_TENANT} has no portal`),
});

/** A link that works once, until `expiresAt`. */
export const portalLinkSchema = z.object({ url: z.string(), expiresAt: timestampSchema });
export type OneTimeLink = z.infer<typeof portalLinkSchema>;
