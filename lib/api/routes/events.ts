import { z } from "zod";
import { MAX_BATCH_EVENTS } from "@/lib/domain/json/publish-body";
import { pageOf } from "@/lib/schemas/common";
import { deliverySchema } from "@/lib/schemas/delivery";
import { routingEntrySchema, routingQuerySchema } from "@/lib/schemas/diagnosis";
import {
  eventInputSchema,
  eventQuerySchema,
  eventSchema,
  publishedEventSchema,
  resendInputSchema,
} from "@/lib/schemas/event";
import { explainRouting } from "@/lib/services/diagnosis/routing";
import { erasePayload } from "@/lib/services/events/erase-payload";
import { getEvent } from "@/lib/services/events/get";
import { listEvents } from "@/lib/services/events/list";
import { publishBatch, publishEvent } from "@/lib/services/events/publish";
import { resendEvent } from "@/lib/services/events/resend";
import { BATCH_LIMIT, EVENT_LIMIT } from "../body";
import { jsonReply } from "../replies";
import { type ApiRoute, route } from "../route";

export const eventRoutes: ApiRoute[] = [
  route({
    name: "publishEvent",
    method: "POST",
    path: "/v1/events",
    summary: "Publish an event",
    description: "Replies once the event and its deliveries are committed. The request may be up to 1 MiB.",
    scopes: ["events:write"],
    body: eventInputSchema,
    raw: EVENT_LIMIT,
    status: 202,
    result: publishedEventSchema,
    handle: ({ ctx, bytes, idempotencyKey }) => publishEvent(ctx, bytes, idempotencyKey),
  }),
  route({
    name: "publishBatch",
    method: "POST",
    path: "/v1/events/batch",
    summary: "Publish up to 1,000 events",
    description:
      "All or nothing, with results in the same order. The request may be up to 16 MiB, and make up to 100,000 deliveries.",
    scopes: ["events:write"],
    body: z.strictObject({ events: z.array(eventInputSchema).min(1).max(MAX_BATCH_EVENTS) }),
    raw: BATCH_LIMIT,
    status: 202,
    result: z.object({ data: z.array(publishedEventSchema) }),
    handle: ({ ctx, bytes, idempotencyKey }) => publishBatch(ctx, bytes, idempotencyKey),
  }),
  route({
    name: "listEvents",
    method: "GET",
    path: "/v1/events",
    summary: "List events",
    scopes: ["events:read"],
    query: eventQuerySchema,
    status: 200,
    result: pageOf(publishedEventSchema),
    handle: ({ ctx, query }) => listEvents(ctx, query),
  }),
  route({
    name: "getEvent",
    method: "GET",
    path: "/v1/events/{id}",
    summary: "Read an event and its data",
    scopes: ["events:read"],
    status: 200,
    result: eventSchema,
    errors: ["event_not_found"],
    async handle({ ctx, id }) {
      const { dataText, ...event } = await getEvent(ctx, id);
      // Spliced in as text, because parsing would round large numbers and reorder keys.
      return jsonReply(200, `${JSON.stringify(event).slice(0, -1)},"data":${dataText ?? "null"}}`);
    },
  }),
  route({
    name: "explainRouting",
    method: "GET",
    path: "/v1/events/{id}/routing",
    summary: "See why each endpoint did or did not get an event",
    description: "Each endpoint is judged by how it was set up when the event was published.",
    scopes: ["endpoints:read"],
    query: routingQuerySchema,
    status: 200,
    result: pageOf(routingEntrySchema),
    errors: ["event_not_found"],
    handle: ({ ctx, id, query }) => explainRouting(ctx, id, query),
  }),
  route({
    name: "resendEvent",
    method: "POST",
    path: "/v1/events/{id}/resend",
    summary: "Send an event to an endpoint again",
    description: "Makes a new delivery, whatever became of earlier ones. The endpoint must be in the event's tenant.",
    scopes: ["webhooks:write"],
    body: resendInputSchema,
    status: 202,
    result: deliverySchema,
    errors: ["event_not_found", "webhook_not_found", "webhook_delivery_event_unavailable", "webhook_endpoint_disabled"],
    handle: ({ ctx, id, body, idempotencyKey }) => resendEvent(ctx, id, body, idempotencyKey),
  }),
  route({
    name: "erasePayload",
    method: "DELETE",
    path: "/v1/events/{id}/payload",
    summary: "Erase an event's data",
    description: "Its waiting deliveries are canceled, and the history stays.",
    scopes: ["admin"],
    status: 204,
    errors: ["event_not_found"],
    handle: ({ ctx, id }) => erasePayload(ctx, id),
  }),
];
