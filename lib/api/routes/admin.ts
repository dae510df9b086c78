import { auditEntrySchema, listAuditSchema } from "@/lib/schemas/audit";
import { pageOf } from "@/lib/schemas/common";
import { apiKeySchema, createdKeySchema, createKeySchema, listKeysSchema } from "@/lib/schemas/key";
import { listAudit } from "@/lib/services/audit/list";
import { createKey } from "@/lib/services/keys/create";
import { listKeys } from "@/lib/services/keys/list";
import { revokeKey } from "@/lib/services/keys/revoke";
import { type ApiRoute, route } from "../route";

export const adminRoutes: ApiRoute[] = [
  route({
    name: "createKey",
    method: "POST",
    path: "/v1/api-keys",
    summary: "Create an API key",
    description: "A key cannot make one that reaches further than itself.",
    scopes: ["admin"],
    body: createKeySchema,
    status: 201,
    result: createdKeySchema,
    handle: ({ ctx, body, idempotencyKey }) => createKey(ctx, body, idempotencyKey),
  }),
  route({
    name: "listKeys",
    method: "GET",
    path: "/v1/api-keys",
    summary: "List API keys",
    scopes: ["admin"],
    query: listKeysSchema,
    status: 200,
    result: pageOf(apiKeySchema),
    handle: ({ ctx, query }) => listKeys(ctx, query),
  }),
  route({
    name: "revokeKey",
    method: "DELETE",
    path: "/v1/api-keys/{id}",
    summary: "Revoke an API key",
    description: "Every process refuses the key within a second.",
    scopes: ["admin"],
    status: 204,
    errors: ["not_found"],
    async handle({ ctx, id, keys }) {
      await revokeKey(ctx, id);
      keys.forgetAll();
    },
  }),
  route({
    name: "listAudit",
    method: "GET",
    path: "/v1/audit-log",
    summary: "See who changed, revealed or replayed what",
    scopes: ["admin"],
    query: listAuditSchema,
    status: 200,
    result: pageOf(auditEntrySchema),
    handle: ({ ctx, query }) => listAudit(ctx, query),
  }),
];
