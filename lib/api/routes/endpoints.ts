import { pageOf } from "@/lib/schemas/common";
import { diagnosisQuerySchema, diagnosisSchema, pingResultSchema } from "@/lib/schemas/diagnosis";
import {
  createdEndpointSchema,
  createEndpointSchema,
  endpointSchema,
  listEndpointsSchema,
  revealedSecretSchema,
  rotatedSecretSchema,
  rotateSecretSchema,
  updateEndpointSchema,
} from "@/lib/schemas/endpoint";
import { portalLinkSchema } from "@/lib/schemas/portal";
import { diagnoseEndpoint } from "@/lib/services/diagnosis/endpoint";
import { createEndpoint } from "@/lib/services/endpoints/create";
import { deleteEndpoint } from "@/lib/services/endpoints/delete";
import { getEndpoint } from "@/lib/services/endpoints/get";
import { listEndpoints } from "@/lib/services/endpoints/list";
import { pingEndpoint } from "@/lib/services/endpoints/ping";
import { revealSecret } from "@/lib/services/endpoints/reveal-secret";
import { rotateSecret } from "@/lib/services/endpoints/rotate-secret";
import { updateEndpoint } from "@/lib/services/endpoints/update";
import { createPortalLink } from "@/lib/services/portal/create-link";
import { type Route, route } from "../route";

export const endpointRoutes: Route[] = [
  route({
    name: "createEndpoint",
    method: "POST",
    path: "/v1/webhooks",
    summary: "Create an endpoint",
    scopes: ["endpoints:write"],
    body: createEndpointSchema,
    status: 201,
    result: createdEndpointSchema,
    errors: ["external_id_taken", "destination_blocked"],
    handle: ({ ctx, body, idempotencyKey }) => createEndpoint(ctx, body, idempotencyKey),
  }),
  route({
    name: "listEndpoints",
    method: "GET",
    path: "/v1/webhooks",
    summary: "List endpoints",
    scopes: ["endpoints:read"],
    query: listEndpointsSchema,
    status: 200,
    result: pageOf(endpointSchema),
    handle: ({ ctx, query }) => listEndpoints(ctx, query),
  }),
  route({
    name: "getEndpoint",
    method: "GET",
    path: "/v1/webhooks/{id}",
    summary: "Read an endpoint",
    scopes: ["endpoints:read"],
    status: 200,
    result: endpointSchema,
    errors: ["webhook_not_found"],
    handle: ({ ctx, id }) => getEndpoint(ctx, id),
  }),
  route({
    name: "updateEndpoint",
    method: "PATCH",
    path: "/v1/webhooks/{id}",
    summary: "Change, pause or resume an endpoint",
    description: "Omitted fields keep their values, and headers replaces the whole map.",
    scopes: ["endpoints:write"],
    body: updateEndpointSchema,
    status: 200,
    result: endpointSchema,
    errors: ["webhook_not_found", "external_id_taken", "destination_blocked"],
    handle: ({ ctx, id, body }) => updateEndpoint(ctx, id, body),
  }),
  route({
    name: "deleteEndpoint",
    method: "DELETE",
    path: "/v1/webhooks/{id}",
    summary: "Delete an endpoint",
    description: "Its waiting deliveries are canceled, and the history stays.",
    scopes: ["endpoints:write"],
    status: 204,
    errors: ["webhook_not_found"],
    handle: ({ ctx, id }) => deleteEndpoint(ctx, id),
  }),
  route({
    name: "pingEndpoint",
    method: "POST",
    path: "/v1/webhooks/{id}/test",
    summary: "Ping an endpoint",
    description: "Sends one signed event of type ping, even while disabled. It is never retried and is not a delivery.",
    scopes: ["endpoints:write"],
    ignoresIdempotencyKey: true,
    status: 200,
    result: pingResultSchema,
    errors: ["webhook_not_found"],
    handle: ({ ctx, id }) => pingEndpoint(ctx, id),
  }),
  route({
    name: "diagnoseEndpoint",
    method: "GET",
    path: "/v1/webhooks/{id}/diagnosis",
    summary: "See what is wrong with an endpoint, and the fix",
    scopes: ["endpoints:read"],
    query: diagnosisQuerySchema,
    status: 200,
    result: diagnosisSchema,
    errors: ["webhook_not_found"],
    handle: ({ ctx, id, query }) => diagnoseEndpoint(ctx, id, query),
  }),
  route({
    name: "revealSecret",
    method: "GET",
    path: "/v1/webhooks/{id}/secret",
    summary: "Reveal the signing secret and the whole URL",
    description: "Each call is recorded in the audit log.",
    scopes: ["endpoints:write"],
    status: 200,
    result: revealedSecretSchema,
    errors: ["webhook_not_found"],
    handle: ({ ctx, id }) => revealSecret(ctx, id),
  }),
  route({
    name: "rotateSecret",
    method: "POST",
    path: "/v1/webhooks/{id}/rotate-secret",
    summary: "Rotate the signing secret",
    description: "Each old secret signs too until its own overlap ends.",
    scopes: ["endpoints:write"],
    body: rotateSecretSchema,
    status: 200,
    result: rotatedSecretSchema,
    errors: ["webhook_not_found"],
    handle: ({ ctx, id, body, idempotencyKey }) => rotateSecret(ctx, id, body, idempotencyKey),
  }),
  route({
    name: "createPortalLink",
    method: "POST",
    path: "/v1/tenants/{tenant}/portal-link",
    summary: "Let a tenant manage its own endpoints",
    description: "The link works once, within an hour.",
    scopes: ["endpoints:write"],
    status: 201,
    result: portalLinkSchema,
    handle: ({ ctx, id, idempotencyKey }) => createPortalLink(ctx, id, idempotencyKey),
  }),
];
