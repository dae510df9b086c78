import { checked } from "@/lib/dashboard/service-call";
import { eventTypeQuerySchema } from "@/lib/schemas/event";
import {
  byIdSchema,
  deliveryRowsQuerySchema,
  eventRowsQuerySchema,
  routingRowsQuerySchema,
  selectionSchema,
  withoutRange,
} from "@/lib/schemas/history";
import {
  endpointRowsQuerySchema,
  overviewQuerySchema,
  searchQuerySchema,
  seriesQuerySchema,
} from "@/lib/schemas/insights";
import { inspectDelivery } from "@/lib/services/deliveries/inspect";
import { listEventTypes } from "@/lib/services/event-types/list";
import { getEvent } from "@/lib/services/events/get";
import { listEvents } from "@/lib/services/events/list";
import { listDeliveryRows, refreshDeliveryRows } from "@/lib/services/insights/delivery-rows";
import { listEndpointRows } from "@/lib/services/insights/endpoint-rows";
import { getOverview } from "@/lib/services/insights/overview";
import { listRoutingRows } from "@/lib/services/insights/routing-rows";
import { getSeries } from "@/lib/services/insights/series";
import { search } from "@/lib/services/search/search";

export const historyReads = {
  overview: checked(overviewQuerySchema, getOverview),
  series: checked(seriesQuerySchema, getSeries),
  endpointRows: checked(endpointRowsQuerySchema, listEndpointRows),
  search: checked(searchQuerySchema, search),
  deliveries: checked(deliveryRowsQuerySchema, listDeliveryRows),
  heldDeliveries: checked(selectionSchema, refreshDeliveryRows),
  delivery: checked(byIdSchema, (ctx, { id }) => inspectDelivery(ctx, id)),
  events: checked(eventRowsQuerySchema, (ctx, query) => listEvents(ctx, withoutRange(query))),
  event: checked(byIdSchema, (ctx, { id }) => getEvent(ctx, id)),
  routing: checked(routingRowsQuerySchema, listRoutingRows),
  eventTypes: checked(eventTypeQuerySchema, listEventTypes),
};
