import { STATUS_CODES } from "node:http";
import { z } from "zod";
import {
  type CreateDocumentOptions,
  createDocument,
  type ZodOpenApiObject,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiResponseObject,
  type ZodOpenApiResponsesObject,
} from "zod-openapi";
import { VERSION } from "@/lib/platform/version";
import { auditEntrySchema } from "@/lib/schemas/audit";
import { deliverySchema } from "@/lib/schemas/delivery";
import { endpointSchema } from "@/lib/schemas/endpoint";
import { ERROR_STATUS, type ErrorCode } from "@/lib/schemas/errors";
import { eventTypeSchema, publishedEventSchema } from "@/lib/schemas/event";
import { apiKeySchema } from "@/lib/schemas/key";
import { recoverySchema } from "@/lib/schemas/recovery";
import { type ApiRoute, takesBody, takesIdempotencyKey } from "./route";
import { ROUTE_GROUPS } from "./routes";

const errorSchema = z.object({
  error: z.object({
    code: z.enum(Object.keys(ERROR_STATUS)),
    message: z.string().describe("Names the field and the cure."),
    retryable: z.boolean().describe("Whether the same request may succeed after Retry-After."),
  }),
});

const idempotencyHeader = z.object({
  "Idempotency-Key": z
    .string()
    .min(8)
    .max(255)
    .optional()
    .describe("For at least 24 hours, the same key and request return the first result and do the work once."),
});

function json(description: string, schema: z.ZodType): ZodOpenApiResponseObject {
  return { description, content: { "application/json": { schema } } };
}

function errorCodes(route: ApiRoute): ErrorCode[] {
  const codes: ErrorCode[] = ["invalid_request", "unauthorized", "insufficient_scope", ...(route.errors ?? [])];
  if (takesBody(route)) codes.push("payload_too_large");
  if (takesIdempotencyKey(route)) codes.push("invalid_idempotency_key", "idempotency_key_reused");
  return [...codes, ...Object.values(route.unavailable ?? { always: "service_unavailable" as const })];
}

function success({ status, result }: ApiRoute): ZodOpenApiResponseObject {
  const description = STATUS_CODES[status] ?? "";
  if (result instanceof z.ZodString) return { description, content: { "text/plain": { schema: result } } };
  return result ? json(description, result) : { description };
}

function responses(route: ApiRoute): ZodOpenApiResponsesObject {
  const codes = errorCodes(route);
  const failures = [...new Set(codes.map((code) => ERROR_STATUS[code]))].map((status) => [
    status,
    json(codes.filter((code) => ERROR_STATUS[code] === status).join(", "), errorSchema),
  ]);
  const preview = route.preview && { 200: json("A dry run", route.preview) };
  return { [route.status]: success(route), ...preview, ...Object.fromEntries(failures) };
}

function operation(tag: string, route: ApiRoute): ZodOpenApiOperationObject {
  const parameter = /\{(\w+)\}/.exec(route.path)?.[1];
  return {
    operationId: route.name,
    tags: [tag],
    summary: route.summary,
    description: route.description,
    security: [{ apiKey: route.scopes }],
    requestParams: {
      ...(parameter && { path: z.object({ [parameter]: z.string() }) }),
      ...(route.query instanceof z.ZodObject && { query: route.query }),
      ...(takesIdempotencyKey(route) && { header: idempotencyHeader }),
    },
    requestBody: route.body && {
      required: !route.body.safeParse({}).success,
      content: { "application/json": { schema: route.body } },
    },
    responses: responses(route),
  };
}

const HEALTH: ZodOpenApiOperationObject = {
  operationId: "checkHealth",
  tags: ["Operations"],
  summary: "Check that events can be accepted",
  security: [],
  responses: { 200: json("OK", z.object({ status: z.literal("ok") })), 503: json("service_unavailable", errorSchema) },
};

const OPTIONS: CreateDocumentOptions = {
  // An event's `data` is required and may be anything, which is an empty schema.
  allowEmptySchema: { nonoptional: true },
  // zod spells out what `format` and `integer` already say.
  override({ jsonSchema }) {
    if (jsonSchema.format) delete jsonSchema.pattern;
    if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  },
};

export function openApiDocument(): ReturnType<typeof createDocument> {
  const paths: ZodOpenApiPathsObject = {};
  for (const [tag, routes] of Object.entries(ROUTE_GROUPS)) {
    for (const route of routes) {
      paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(tag, route) };
    }
  }
  const document: ZodOpenApiObject = {
    openapi: "3.1.0",
    info: {
      title: "Hookwell",
      version: VERSION,
      description: "Publish events, manage the endpoints that receive them, and read and replay deliveries.",
      license: { name: "MIT", identifier: "MIT" },
    },
    tags: Object.keys(ROUTE_GROUPS).map((name) => ({ name })),
    paths: { ...paths, "/api/health": { get: HEALTH } },
    components: {
      schemas: {
        Error: errorSchema,
        PublishedEvent: publishedEventSchema,
        EventType: eventTypeSchema,
        Endpoint: endpointSchema,
        Delivery: deliverySchema,
        Recovery: recoverySchema,
        ApiKey: apiKeySchema,
        AuditEntry: auditEntrySchema,
      },
      securitySchemes: { apiKey: { type: "http", scheme: "bearer", description: "A key: hw_live_… or hw_test_…" } },
    },
  };
  return createDocument(document, OPTIONS);
}
