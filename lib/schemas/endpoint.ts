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

/**
 * The one declaration of an endpoint's settings: each with its rule, and what it is when left out. All but `secret`
 * can be read back and changed. To add one, follow "Adding an endpoint setting" in CONTRIBUTING.md.
 */
export const createEndpointSchema = z.strictObject({
  url: urlSchema.describe(
    "The password, query values and token-like path segments are masked when read. The masked URL sent back keeps them.",
  ),
  allowHttp: z.boolean().describe("Allows plain HTTP to a public address in live.").default(false),
  externalId: safeText(255)
    .min(1, "must not be empty")
    .nullable()
    .describe("Your own id, unique in the tenant.")
    .default(null),
  tenant: tenantSchema.describe("Cannot change.").optional(),
  description: safeText(1000).default(""),
  eventTypes: z
    .array(subscriptionSchema)
    .min(1, 'must not be empty; use ["*"] for every type')
    .max(1000, "must be at most 1,000 types; use a prefix such as invoice.*")
    .describe("Names, *, or a prefix such as invoice.*, which matches at any depth.")
    .default(["*"]),
  filter: filterSchema.nullable().default(null),
  secret: secretSchema.optional().describe("whsec_ and the base64 of 24 to 64 bytes. Generated if left out."),
  headers: headersSchema
    .describe("Values are masked when read. A masked value sent back keeps the real one.")
    .default({}),
  payloadFormat: payloadFormatSchema.default("envelope"),
  retryPolicy: retryPolicySchema.default("extended"),
  autoDisableAfter: wholeNumber(1, 1_000_000)
    .nullable()
    .describe("Failed deliveries in a row that disable the endpoint. Until set, it follows the retry policy.")
    .optional(),
  timeoutSeconds: wholeNumber(1, 30).default(10),
  maxConcurrency: wholeNumber(1, 256).describe("Requests at once, over all workers.").default(32),
  rateLimitPerSecond: z.number(RATE_RULE).min(0.001, RATE_RULE).max(100_000, RATE_RULE).nullable().default(null),
  ordered: z.boolean().describe("Sends one at a time, in the order published.").default(false),
  status: endpointStatusSchema.default("enabled"),
});
export type CreateEndpointInput = z.input<typeof createEndpointSchema>;

/** What an endpoint gets when only its URL is given. */
export const ENDPOINT_DEFAULTS = createEndpointSchema.omit({ url: true }).parse({});

type Rules<Shape> = {
  [Name in keyof Shape]: Shape[Name] extends z.ZodDefault<infer Rule> | z.ZodOptional<infer Rule> ? Rule : Shape[Name];
};

/** Each field without its last `.default()` or `.optional()`, which hold only for a new endpoint. */
function rulesOf<Shape extends z.ZodRawShape>(shape: Shape): Rules<Shape> {
  const rules = Object.entries(shape).map(([name, field]) => [
    name,
    field instanceof z.ZodDefault || field instanceof z.ZodOptional ? field.unwrap() : field,
  ]);
  return Object.fromEntries(rules);
}

const settingsSchema = z.strictObject(rulesOf(createEndpointSchema.omit({ secret: true }).shape));
export type EndpointSettings = z.infer<typeof settingsSchema>;
export type SettingName = keyof EndpointSettings;
export const SETTING_NAMES: SettingName[] = settingsSchema.keyof().options;

/** The settings alone, in the order declared, out of an object that holds more. */
export function pickSettings(from: EndpointSettings): EndpointSettings {
  return Object.fromEntries(SETTING_NAMES.map((name) => [name, from[name]])) as EndpointSettings;
}

export const updateEndpointSchema = settingsSchema.partial();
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
  ...settingsSchema.shape,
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
