import { EventData } from "@/lib/domain/event-data";
import type { OutgoingEvent } from "@/lib/domain/payload-format";
import { newId } from "@/lib/platform/ids";
import type { PublishedEvent } from "@/lib/schemas/event";
import type { DeliveryRow, EventRow, KeyRow } from "./accept";
import { firstJob, type LocalLane } from "./job";
import type { TenantRoutes } from "./router";

export interface IncomingEvent extends OutgoingEvent {
  reference: string | null;
}

/** One API call. */
export interface Publication {
  environment: string;
  idempotency: { key: string; tenant: string; requestDigest: string } | null;
  entries: { event: IncomingEvent; type: string; routes: TenantRoutes }[];
}

export type FindLane = (endpointId: string) => LocalLane | undefined;

/** The rows that some publications make under the cached routes, with room reserved on this process's lanes. */
export class PublishGroup {
  readonly keys: KeyRow[] = [];
  readonly events: EventRow[] = [];
  readonly deliveries: (DeliveryRow & { lane: LocalLane | undefined })[] = [];
  readonly tenants = new Set<TenantRoutes>();
  /** What to answer each publication with, if it goes in. */
  readonly replies: PublishedEvent[][] = [];

  private readonly madeAt = performance.now();

  constructor(private readonly findLane: FindLane) {}

  add({ environment, idempotency, entries }: Publication): void {
    const request = this.replies.length;
    const reply = entries.map(({ event, routes }): PublishedEvent => {
      const { id, type, tenant, reference } = event;
      const matched = routes.match(type, new EventData(event.data));
      const deliveryCount = matched.size;
      const groupId = routes.groupIds.get(type) as number;
      const row = { request, event, environment, reference, groupId, tenantVersion: routes.version, deliveryCount };
      this.tenants.add(routes);
      this.events.push(row);
      for (const { id: endpointId, payloadFormat } of matched) {
        const lane = this.findLane(endpointId);
        const claim = lane?.reserve(event.data.length) ? lane.lease : null;
        this.deliveries.push({ id: newId("del"), of: row, endpointId, payloadFormat, claim, lane });
      }
      return { id, type, tenant, reference, deliveryCount, createdAt: event.createdAt.toISOString() };
    });
    this.replies.push(reply);
    if (idempotency) this.keys.push({ request, environment, ...idempotency, result: JSON.stringify(reply) });
  }

  /** Hands committed deliveries to their lanes. True if some belong to a lane that this process does not hold. */
  handOver(lost: ReadonlySet<number>): boolean {
    let elsewhere = false;
    for (const { id, of, payloadFormat, claim, lane } of this.deliveries) {
      if (!lane) elsewhere = true;
      else if (claim === null) lane.nudge();
      else if (lost.has(of.request)) lane.unreserve(of.event.data.length);
      else lane.receive(firstJob(id, of.event, payloadFormat, this.madeAt));
    }
    return elsewhere;
  }

  abandon({ maybeCommitted }: { maybeCommitted: boolean }): void {
    for (const { of, claim, lane } of this.deliveries) {
      if (claim === null) continue;
      if (maybeCommitted) lane?.surrender();
      lane?.unreserve(of.event.data.length);
    }
  }
}
