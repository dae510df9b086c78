import { pageOf } from "@/lib/schemas/common";
import { eventTypeInputSchema, eventTypeQuerySchema, eventTypeSchema } from "@/lib/schemas/event";
import { listEventTypes } from "@/lib/services/event-types/list";
import { putEventType } from "@/lib/services/event-types/put";
import { type ApiRoute, route } from "../route";

export const eventTypeRoutes: ApiRoute[] = [
  route({
    name: "listEventTypes",
    method: "GET",
    path: "/v1/event-types",
    summary: "List event types",
    description: "A type joins the catalogue when it is first published.",
    scopes: ["events:read"],
    query: eventTypeQuerySchema,
    status: 200,
    result: pageOf(eventTypeSchema),
    handle: ({ ctx, query }) => listEventTypes(ctx, query),
  }),
  route({
    name: "putEventType",
    method: "PUT",
    path: "/v1/event-types/{type}",
    summary: "Describe an event type",
    scopes: ["events:write"],
    body: eventTypeInputSchema,
    status: 200,
    result: eventTypeSchema,
    handle: ({ ctx, id, body }) => putEventType(ctx, id, body),
  }),
];
