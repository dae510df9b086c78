import { pageOf } from "@/lib/schemas/common";
import { deliveryQuerySchema, deliverySchema, endpointDeliveryQuerySchema } from "@/lib/schemas/delivery";
import { Refusal } from "@/lib/schemas/errors";
import { cancelDelivery } from "@/lib/services/deliveries/cancel";
import { getDelivery } from "@/lib/services/deliveries/get";
import { listDeliveries, listEndpointDeliveries } from "@/lib/services/deliveries/list";
import { replayDelivery } from "@/lib/services/deliveries/replay";
import { retryDelivery } from "@/lib/services/deliveries/retry";
import { DEFAULT_LIMIT } from "../body";
import { type ApiRoute, route } from "../route";

export const deliveryRoutes: ApiRoute[] = [
  route({
    name: "listDeliveries",
    method: "GET",
    path: "/v1/webhook-deliveries",
    summary: "List deliveries",
    scopes: ["webhooks:read"],
    query: deliveryQuerySchema,
    status: 200,
    result: pageOf(deliverySchema),
    handle: ({ ctx, query }) => listDeliveries(ctx, query),
  }),
  route({
    name: "listEndpointDeliveries",
    method: "GET",
    path: "/v1/webhooks/{id}/deliveries",
    summary: "List one endpoint's deliveries",
    scopes: ["webhooks:read", "endpoints:read"],
    query: endpointDeliveryQuerySchema,
    status: 200,
    result: pageOf(deliverySchema),
    errors: ["webhook_not_found"],
    handle: ({ ctx, id, query }) => listEndpointDeliveries(ctx, id, query),
  }),
  route({
    name: "getDelivery",
    method: "GET",
    path: "/v1/webhook-deliveries/{id}",
    summary: "Read a delivery and its attempts",
    scopes: ["webhooks:read"],
    status: 200,
    result: deliverySchema,
    errors: ["webhook_delivery_not_found"],
    handle: ({ ctx, id }) => getDelivery(ctx, id),
  }),
  route({
    name: "replayDelivery",
    method: "POST",
    path: "/v1/webhook-deliveries/{id}/replay",
    summary: "Replay a failed delivery",
    description: "Takes no body. Makes a new delivery with a full allowance of attempts; the original does not change.",
    scopes: ["webhooks:write"],
    raw: DEFAULT_LIMIT,
    status: 202,
    result: deliverySchema,
    errors: [
      "invalid_webhook_replay_request",
      "webhook_delivery_not_found",
      "webhook_delivery_not_replayable",
      "webhook_delivery_event_unavailable",
      "webhook_endpoint_disabled",
    ],
    unavailable: { withIdempotencyKey: "idempotency_unavailable", without: "webhook_replay_unavailable" },
    async handle({ ctx, id, bytes, idempotencyKey }) {
      if (bytes.length > 0) {
        throw new Refusal("invalid_webhook_replay_request", "A replay takes no body, not even {}. Send none.");
      }
      return replayDelivery(ctx, id, idempotencyKey);
    },
  }),
  route({
    name: "retryDelivery",
    method: "POST",
    path: "/v1/webhook-deliveries/{id}/retry",
    summary: "Make a pending delivery due now",
    description: "It takes the endpoint's current payloadFormat, unless it is a replay.",
    scopes: ["webhooks:write"],
    status: 200,
    result: deliverySchema,
    errors: ["webhook_delivery_not_found", "webhook_delivery_not_pending"],
    handle: ({ ctx, id, idempotencyKey }) => retryDelivery(ctx, id, idempotencyKey),
  }),
  route({
    name: "cancelDelivery",
    method: "POST",
    path: "/v1/webhook-deliveries/{id}/cancel",
    summary: "Cancel a pending delivery",
    scopes: ["webhooks:write"],
    status: 200,
    result: deliverySchema,
    errors: ["webhook_delivery_not_found", "webhook_delivery_not_pending"],
    handle: ({ ctx, id, idempotencyKey }) => cancelDelivery(ctx, id, idempotencyKey),
  }),
];
