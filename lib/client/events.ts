import type { z } from "zod";
import type { Page } from "@/lib/schemas/common";
import type { Delivery } from "@/lib/schemas/delivery";
import type { RoutingEntry, routingQuerySchema } from "@/lib/schemas/diagnosis";
import type {
  Event,
  EventInput,
  EventQuery,
  EventType,
  EventTypeInput,
  EventTypeQuery,
  PublishedEvent,
} from "@/lib/schemas/event";
import { type Friendly, type Idempotent, path, Resource } from "./resource";

export class Events extends Resource {
  /** Resolves once the event and its deliveries are committed. */
  publish(event: EventInput & Idempotent): Promise<PublishedEvent> {
    return this.post("/v1/events", event);
  }

  /** Up to 1,000 events, all or nothing. The results are in the same order. */
  publishBatch(batch: { events: EventInput[] } & Idempotent): Promise<{ data: PublishedEvent[] }> {
    return this.post("/v1/events/batch", batch);
  }

  list(query?: Friendly<EventQuery>): Promise<Page<PublishedEvent>> {
    return this.page("/v1/events", query);
  }

  retrieve(id: string): Promise<{ data: Event }> {
    return this.read(path`/v1/events/${id}`);
  }

  /** Why each of the tenant's endpoints did or did not get the event. */
  routing(id: string, query?: Friendly<z.input<typeof routingQuerySchema>>): Promise<Page<RoutingEntry>> {
    return this.page(path`/v1/events/${id}/routing`, query);
  }

  resend({ eventId, ...input }: { eventId: string; webhookId: string } & Idempotent): Promise<Delivery> {
    return this.post(path`/v1/events/${eventId}/resend`, input);
  }

  erasePayload({ eventId }: { eventId: string }): Promise<void> {
    return this.transport.send({ method: "DELETE", path: path`/v1/events/${eventId}/payload` });
  }
}

export class EventTypes extends Resource {
  list(query?: Friendly<EventTypeQuery>): Promise<Page<EventType>> {
    return this.page("/v1/event-types", query);
  }

  put({ type, ...body }: { type: string } & EventTypeInput): Promise<EventType> {
    return this.transport.send({ method: "PUT", path: path`/v1/event-types/${type}`, body });
  }
}
