import { EventData } from "@/lib/domain/routing/event-data";
import type { PublishedEvent } from "@/lib/schemas/event";
import type { EndpointRoute } from "./read-routes";
import type { TenantRoutes } from "./router";

export interface NewEvent {
  type: string;
  tenant: string;
  reference: string | null;
  data: Buffer;
}

/** What was accepted, or what an earlier request with the same idempotency key stored. */
export type Receipt = { accepted: PublishedEvent[] } | { earlier: { requestDigest: string; result: string } };

/** One API call, waiting for its answer. */
export interface Publication {
  environment: string;
  idempotency: { key: string; tenant: string; requestDigest: string } | null;
  entries: { event: NewEvent; type: string; routes: TenantRoutes }[];
  /** What it is charged while it waits. */
  bytes: number;
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

/** Matches a publication's events to endpoints, a step at a time. It stores and reserves nothing. */
export class Matching {
  readonly events: {
    event: NewEvent;
    routes: TenantRoutes;
    groupId: number;
    tenantVersion: number;
    endpoints: EndpointRoute[];
  }[] = [];
  deliveryCount = 0;

  constructor(readonly publication: Publication) {}

  startOver(): void {
    this.events.length = 0;
    this.deliveryCount = 0;
  }

  /** Goes on until it is done, has passed `maxDeliveries` or has taken `maxMs`. It always finishes an event. */
  advance(maxDeliveries: number, maxMs: number): "done" | "too many" | "unfinished" {
    const { entries } = this.publication;
    const until = performance.now() + maxMs;
    for (;;) {
      const { event, type, routes } = entries[this.events.length] as Publication["entries"][number];
      const endpoints = [...routes.match(type, new EventData(event.data))];
      this.events.push({
        event,
        routes,
        groupId: routes.groupIds.get(type) as number,
        tenantVersion: routes.version,
        endpoints,
      });
      this.deliveryCount += endpoints.length;
      if (this.deliveryCount > maxDeliveries) return "too many";
      if (this.events.length === entries.length) return "done";
      if (performance.now() > until) return "unfinished";
    }
  }
}
