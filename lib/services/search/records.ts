import type { Prisma } from "@/lib/db/client";
import { visibleTo } from "@/lib/db/sql/visible";
import { counted } from "@/lib/domain/wording";
import { idTime } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import type { SearchHit } from "@/lib/schemas/insights";

const MAX_HITS = 5;

export async function eventsWhere({ runtime, actor }: Context, where: Prisma.EventWhereInput): Promise<SearchHit[]> {
  const events = await runtime.db.event.findMany({
    where: { ...visibleTo(actor), ...where },
    select: { id: true, type: true, tenant: true, reference: true },
    orderBy: { id: "desc" },
    take: MAX_HITS,
  });
  return events.map(({ id, type, tenant, reference }) => {
    const detail = [reference, tenant].filter(Boolean).join(" · ");
    const createdAt = idTime(id).toISOString();
    return { kind: "event", id, environment: actor.environment, title: type, detail, createdAt };
  });
}

export async function deliveryWithId({ runtime, actor }: Context, id: string): Promise<SearchHit[]> {
  const query = { where: { ...visibleTo(actor), id }, select: { eventType: true, tenant: true } } as const;
  // The queue is read first: a delivery only ever moves from there into the history.
  const found =
    (await runtime.db.queuedDelivery.findFirst(query)) ?? (await runtime.db.finishedDelivery.findFirst(query));
  if (!found) return [];
  const { eventType: title, tenant: detail } = found;
  return [{ kind: "delivery", id, environment: actor.environment, title, detail, createdAt: idTime(id).toISOString() }];
}

/** A tenant exists once it has had an endpoint or an event. */
export async function tenantNamed({ runtime, actor }: Context, tenant: string): Promise<SearchHit[]> {
  const where = { ...visibleTo(actor), tenant };
  const endpoints = await runtime.db.endpoint.count({ where: { ...where, state: { not: "deleted" } } });
  if (endpoints === 0 && !(await runtime.db.eventGroup.findFirst({ where }))) return [];
  const detail = counted(endpoints, "endpoint");
  return [{ kind: "tenant", id: tenant, environment: actor.environment, title: tenant, detail }];
}
