import { idTime, newId } from "@/lib/platform/ids";
import { firstJob, type Job, type LocalLane } from "@/lib/queue/attempts/job";
import type { PublishedEvent } from "@/lib/schemas/event";
import type { NewEventRow, NewKeyRow } from "./accept";
import type { Matching } from "./publication";
import type { TenantRoutes } from "./router";

export type FindLane = (endpointId: string) => LocalLane | undefined;

/** The rows that some matched publications make, with room reserved on this process's lanes. */
export class PublishGroup {
  readonly keys: NewKeyRow[] = [];
  readonly events: NewEventRow[] = [];
  /** The oldest version of each tenant that an event was routed by. */
  readonly versions = new Map<TenantRoutes, number>();
  /** What to answer each publication with, if it goes in. */
  readonly replies: PublishedEvent[][] = [];
  /** The endpoints that get a delivery which is not claimed, each with its lane if this process holds it. */
  readonly unclaimed = new Map<string, LocalLane | undefined>();

  private readonly claimed: { request: number; lane: LocalLane; job: Job }[] = [];
  private readonly madeAt = performance.now();
  private dataBytes = 0;

  constructor(
    matchings: readonly Matching[],
    private readonly findLane: FindLane,
  ) {
    for (const matching of matchings) this.add(matching);
  }

  /** Hands committed deliveries to their lanes. True if some belong to a lane that this process does not hold. */
  handOver(lost: ReadonlySet<number>): boolean {
    for (const { request, lane, job } of this.claimed) {
      if (lost.has(request)) lane.unreserve(job.event.data.length);
      else lane.receive(job);
    }
    let elsewhere = false;
    for (const lane of this.unclaimed.values()) {
      if (lane) lane.wake();
      else elsewhere = true;
    }
    return elsewhere;
  }

  abandon({ maybeCommitted }: { maybeCommitted: boolean }): void {
    for (const { lane, job } of this.claimed) {
      if (maybeCommitted) lane.close();
      lane.unreserve(job.event.data.length);
    }
  }

  private add({ publication: { environment, idempotency }, events }: Matching): void {
    const request = this.replies.length;
    const reply = events.map(({ event: given, routes, groupId, tenantVersion, endpoints }): PublishedEvent => {
      if (!this.versions.has(routes)) this.versions.set(routes, tenantVersion);
      const { type, tenant, reference, data } = given;
      const id = newId("evt");
      const event = { id, type, tenant, data, createdAt: idTime(id) };
      const deliveries: NewEventRow["deliveries"] = { ids: [], endpointIds: [], payloadFormats: [], claims: [] };
      for (const { id: endpointId, payloadFormat } of endpoints) {
        const job = firstJob(newId("del"), event, payloadFormat, this.madeAt);
        deliveries.ids.push(job.id);
        deliveries.endpointIds.push(endpointId);
        deliveries.payloadFormats.push(payloadFormat);
        deliveries.claims.push(this.claim(request, endpointId, job));
      }
      const dataStart = this.dataBytes + 1;
      this.dataBytes += data.length;
      this.events.push({ request, event, environment, reference, groupId, tenantVersion, dataStart, deliveries });
      return { id, type, tenant, reference, deliveryCount: endpoints.length, createdAt: event.createdAt.toISOString() };
    });
    this.replies.push(reply);
    if (idempotency) this.keys.push({ request, environment, ...idempotency, result: JSON.stringify(reply) });
  }

  /** The lease to insert a delivery under, if its lane has room for it. */
  private claim(request: number, endpointId: string, job: Job): number | null {
    const lane = this.findLane(endpointId);
    if (!lane?.reserve(job.event.data.length)) {
      this.unclaimed.set(endpointId, lane);
      return null;
    }
    this.claimed.push({ request, lane, job });
    return lane.lease;
  }
}
