import type { Scope } from "@/lib/schemas/actor";
import type { Scene } from "./scene";

/** What a key from elsewhere gets: an error's code, or `separate` for a success that has nothing of the scene's. */
type Elsewhere = string;

export interface RouteCase {
  method: string;
  path: string;
  body?: unknown;
  scopes: Scope[];
  status: number;
  otherEnvironment: Elsewhere;
  otherTenant: Elsewhere;
}

const event = ({ tenant }: Scene): unknown => ({ tenant, type: "invoice.paid", data: {} });

function call(request: string, scopes: string, status: number, elsewhere: Elsewhere, body?: unknown): RouteCase {
  const [method = "", path = ""] = request.split(" ");
  const [otherEnvironment = "", otherTenant = otherEnvironment] = elsewhere.split(" ");
  return { method, path, body, scopes: scopes.split(" ") as Scope[], status, otherEnvironment, otherTenant };
}

const OWN_WRITE = "separate insufficient_scope";
const NO_EVENT = "event_not_found";
const NO_ENDPOINT = "webhook_not_found";
const NO_DELIVERY = "webhook_delivery_not_found";
const DELIVERIES = "/v1/webhook-deliveries";

/** A request that succeeds for each route, by the route's name. It is written apart from the routes, to check them. */
export const ROUTE_CASES: Record<string, (scene: Scene) => RouteCase> = {
  publishEvent: (s) => call("POST /v1/events", "events:write", 202, OWN_WRITE, event(s)),
  publishBatch: (s) => call("POST /v1/events/batch", "events:write", 202, OWN_WRITE, { events: [event(s)] }),
  listEvents: (s) => call(`GET /v1/events?tenant=${s.tenant}`, "events:read", 200, "separate"),
  getEvent: (s) => call(`GET /v1/events/${s.eventId}`, "events:read", 200, NO_EVENT),
  explainRouting: (s) => call(`GET /v1/events/${s.eventId}/routing`, "endpoints:read", 200, NO_EVENT),
  resendEvent: ({ eventId, webhookId }) =>
    call(`POST /v1/events/${eventId}/resend`, "webhooks:write", 202, NO_EVENT, { webhookId }),
  erasePayload: (s) => call(`DELETE /v1/events/${s.eventId}/payload`, "admin", 204, NO_EVENT),
  listEventTypes: () => call("GET /v1/event-types", "events:read", 200, "separate"),
  putEventType: () =>
    call("PUT /v1/event-types/orders/created", "events:write", 200, OWN_WRITE, { example: { id: 1 } }),

  createEndpoint: ({ tenant, url }) => call("POST /v1/webhooks", "endpoints:write", 201, OWN_WRITE, { tenant, url }),
  listEndpoints: (s) => call(`GET /v1/webhooks?tenant=${s.tenant}`, "endpoints:read", 200, "separate"),
  getEndpoint: (s) => call(`GET /v1/webhooks/${s.webhookId}`, "endpoints:read", 200, NO_ENDPOINT),
  updateEndpoint: (s) =>
    call(`PATCH /v1/webhooks/${s.webhookId}`, "endpoints:write", 200, NO_ENDPOINT, { status: "disabled" }),
  deleteEndpoint: (s) => call(`DELETE /v1/webhooks/${s.webhookId}`, "endpoints:write", 204, NO_ENDPOINT),
  pingEndpoint: (s) => call(`POST /v1/webhooks/${s.webhookId}/test`, "endpoints:write", 200, NO_ENDPOINT),
  diagnoseEndpoint: (s) => call(`GET /v1/webhooks/${s.webhookId}/diagnosis`, "endpoints:read", 200, NO_ENDPOINT),
  revealSecret: (s) => call(`GET /v1/webhooks/${s.webhookId}/secret`, "endpoints:write", 200, NO_ENDPOINT),
  rotateSecret: (s) => call(`POST /v1/webhooks/${s.webhookId}/rotate-secret`, "endpoints:write", 200, NO_ENDPOINT),
  createPortalLink: (s) => call(`POST /v1/tenants/${s.tenant}/portal-link`, "endpoints:write", 201, OWN_WRITE),

  listDeliveries: (s) => call(`GET ${DELIVERIES}?eventId=${s.eventId}`, "webhooks:read", 200, "separate"),
  listEndpointDeliveries: (s) =>
    call(`GET /v1/webhooks/${s.webhookId}/deliveries`, "webhooks:read endpoints:read", 200, NO_ENDPOINT),
  getDelivery: (s) => call(`GET ${DELIVERIES}/${s.failedId}`, "webhooks:read", 200, NO_DELIVERY),
  replayDelivery: (s) => call(`POST ${DELIVERIES}/${s.failedId}/replay`, "webhooks:write", 202, NO_DELIVERY),
  retryDelivery: (s) => call(`POST ${DELIVERIES}/${s.pendingId}/retry`, "webhooks:write", 200, NO_DELIVERY),
  cancelDelivery: (s) => call(`POST ${DELIVERIES}/${s.pendingId}/cancel`, "webhooks:write", 200, NO_DELIVERY),

  startRecovery: (s) =>
    call(`POST /v1/webhooks/${s.webhookId}/recover`, "webhooks:write", 202, NO_ENDPOINT, { since: "2020-01-01" }),
  getRecovery: (s) => call(`GET /v1/recoveries/${s.recoveryId}`, "webhooks:write", 200, "not_found"),
  cancelRecovery: (s) => call(`DELETE /v1/recoveries/${s.recoveryId}`, "webhooks:write", 200, "not_found"),

  createKey: ({ tenant }) => {
    const key = { name: "Another", environment: "live", tenant, scopes: ["admin"] };
    return call("POST /v1/api-keys", "admin", 201, "insufficient_scope", key);
  },
  listKeys: () => call("GET /v1/api-keys?limit=100", "admin", 200, "separate"),
  revokeKey: (s) => call(`DELETE /v1/api-keys/${s.keyId}`, "admin", 204, "not_found"),
  listAudit: (s) => call(`GET /v1/audit-log?tenant=${s.tenant}`, "admin", 200, "separate"),
  readMetrics: () => call("GET /api/metrics", "metrics:read", 200, OWN_WRITE),
};
