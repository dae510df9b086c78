import { z } from "zod";
import { pageQuery, safeText, tenantSchema, timestampSchema, wholeNumber } from "./common";
import { filterSchema } from "./filter";
import { headersSchema } from "./headers";

export type { Filter } from "./filter";

const DAY_SECONDS = 86_400;

/** One element of an endpoint's `secrets` column. A retired secret keeps only its times, for diagnosis. */
export interface StoredSecret {
  sealed: string | null;
  createdAt: number;
  expiresAt: number | null;
}

export const payloadFormatSchema = z.enum(["envelope", "raw", "cloudevents", "slack"]);
export type PayloadFormat = z.infer<typeof payloadFormatSchema>;

const endpointStatusSchema = z.enum(["enabled", "disabled"]);

export const retryPolicySchema = z.union(
  [
    z.enum(["extended", "quick"]),
    z.strictObject({ delaysSeconds: z.array(wholeNumber(1, 7 * DAY_SECONDS)).max(30, "must be at most 30 delays") }),
  ],
  'must be "extended", "quick" or {"delaysSeconds":[…]} with up to 30 whole numbers of seconds, each 1 to 604800',
);
export type RetryPolicy = z.infer<typeof retryPolicySchema>;

// Parsers disagree about backslashes, spaces and extra slashes, so the URL that is checked must have none.
const urlSchema = z
  .string()
  .trim()
  .max(2048, { error: "must be at most 2,048 characters", abort: true })
  .regex(/^https?:\/\/[^/]/i, { error: "must start with https:// or http:// and a host", abort: true })
  .refine((url) => !/[\s\\\p{Cc}\p{Surrogate}]/u.test(url), {
    error: "must not contain spaces, backslashes or control characters; percent-encode them",
    abort: true,
  })
  .refine((url) => URL.canParse(url), "is not a valid URL; check its host and port, and percent-encode its password");

const subscriptionSchema = z
  .string()
  .regex(
    /^(\*|[A-Za-z0-9_.:/-]{1,200}|[A-Za-z0-9_.:/-]{1,198}[.:/]\*)$/,
    "must be an event type, * or a prefix such as invoice.*",
  );

const secretSchema = z.string().refine((secret) => {
  const encoded = /^whsec_(.*)$/.exec(secret)?.[1];
  if (!encoded || !z.base64().safeParse(encoded).success) return false;
  const bytes = atob(encoded).length;
  return bytes >= 24 && bytes <= 64;
}, "must be whsec_ followed by the base64 of 24 to 64 bytes; leave it out to have one generated");

const RATE_RULE = "must be a number from 0.001 to 100000, or null for no limit";

const settings = {
  url: urlSchema.describe(
    "The password, query values and token-like path segments are masked when read. The masked URL sent back keeps them.",
  ),
  allowHttp: z.boolean().describe("Allows plain HTTP to a public address in live."),
  externalId: safeText(255).min(1, "must not be empty").nullable().describe("Your own id, unique in the tenant."),
  tenant: tenantSchema.describe("Cannot change."),
  description: safeText(1000),
  eventTypes: z
    .array(subscriptionSchema)
    .min(1, 'must not be empty; use ["*"] for every type')
    .max(1000, "must be at most 1,000 types; use a prefix such as invoice.*")
    .describe("Names, *, or a prefix such as invoice.*, which matches at any depth."),
  filter: filterSchema.nullable(),
  headers: headersSchema.describe("Values are masked when read. A masked value sent back keeps the real one."),
  payloadFormat: payloadFormatSchema,
  retryPolicy: retryPolicySchema,
  autoDisableAfter: wholeNumber(1, 1_000_000)
    .nullable()
    .describe("Failed deliveries in a row that disable the endpoint. Until set, it follows the retry policy."),
  timeoutSeconds: wholeNumber(1, 30),
  maxConcurrency: wholeNumber(1, 256).describe("Requests at once, over all workers."),
  rateLimitPerSecond: z.number(RATE_RULE).min(0.001, RATE_RULE).max(100_000, RATE_RULE).nullable(),
  ordered: z.boolean().describe("Sends one at a time, in the order published."),
  status: endpointStatusSchema,
};

export const createEndpointSchema = z.strictObject({
  url: settings.url,
  allowHttp: settings.allowHttp.default(false),
  externalId: settings.externalId.default(null),
  tenant: settings.tenant.optional(),
  description: settings.description.default(""),
  eventTypes: settings.eventTypes.default(["*"]),
  filter: settings.filter.default(null),
  secret: secretSchema.optional().describe("whsec_ and the base64 of 24 to 64 bytes. Generated if left out."),
  headers: settings.headers.default({}),
  payloadFormat: settings.payloadFormat.default("envelope"),
  retryPolicy: settings.retryPolicy.default("extended"),
  autoDisableAfter: settings.autoDisableAfter.optional(),
  timeoutSeconds: settings.timeoutSeconds.default(10),
  maxConcurrency: settings.maxConcurrency.default(32),
  rateLimitPerSecond: settings.rateLimitPerSecond.default(null),
  ordered: settings.ordered.default(false),
  status: settings.status.default("enabled"),
});
export type CreateEndpointInput = z.input<typeof createEndpointSchema>;

export const updateEndpointSchema = z.strictObject(settings).partial();
export type UpdateEndpointInput = z.input<typeof updateEndpointSchema>;

export const listEndpointsSchema = z.strictObject({
  tenant: tenantSchema.optional(),
  status: endpointStatusSchema.optional(),
  externalId: safeText(255).optional(),
  ...pageQuery("wh"),
});
export type ListEndpointsInput = z.input<typeof listEndpointsSchema>;

export const rotateSecretSchema = z.strictObject({
  overlapSeconds: wholeNumber(0, 30 * DAY_SECONDS)
    .default(DAY_SECONDS)
    .describe("How long the current secret goes on signing. 0 ends every old secret now."),
});
export type RotateSecretInput = z.input<typeof rotateSecretSchema>;

export const endpointSchema = z.object({
  id: z.string(),
  ...settings,
  url: z.string().describe("Masked."),
  disabledReason: z.enum(["manual", "auto"]).nullable(),
  consecutiveFailures: z.int().describe("Deliveries that ran out of attempts since the last success."),
  failingSince: timestampSchema.nullable().describe("The first failed attempt of the current outage."),
  createdAt: timestampSchema,
  updatedAt: timestampSchema,
});
export type Endpoint = z.infer<typeof endpointSchema>;

export const createdEndpointSchema = endpointSchema.extend({ secret: z.string() });
export type CreatedEndpoint = z.infer<typeof createdEndpointSchema>;

export const rotatedSecretSchema = z.object({ secret: z.string() });
export type RotatedSecret = z.infer<typeof rotatedSecretSchema>;

export const revealedSecretSchema = z.object({
  secret: z.string(),
  url: z.string().describe("Unmasked, but for a tenant that did not enter it."),
});
export type RevealedSecret = z.infer<typeof revealedSecretSchema>;
