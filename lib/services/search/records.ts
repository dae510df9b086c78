import { visibilityOf, visibleTo } from "@/lib/db/sql/visible";
import { counted } from "@/lib/domain/wording";
import { readDeliveryLabel } from "@/lib/history/deliveries/read";
import { hasPublished } from "@/lib/history/events/published";
import { type EventKey, readEventLabels } from "@/lib/history/events/read";
import { idTime } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import type { SearchHit } from "@/lib/schemas/insights";

const MAX_HITS = 5;

export async function eventsWhere({ runtime, actor }: Context, key: EventKey): Promise<SearchHit[]> {
  const events = await readEventLabels(runtime.db, visibilityOf(actor), key, MAX_HITS);
  return events.map(({ id, type, tenant, reference }) => {
    const detail = [reference, tenant].filter(Boolean).join(" · ");
    const createdAt = idTime(id).toISOString();
    return { kind: "event", id, environment: actor.environment, title: type, detail, createdAt };
  });
}

export async function deliveryWithId({ runtime, actor }: Context, id: string): Promise<SearchHit[]> {
  const found = await readDeliveryLabel(runtime.db, visibilityOf(actor), id);
  if (!found) return [];
  const { eventType: title, tenant: detail } = found;
  return [{ kind: "delivery", id, environment: actor.environment, title, detail, createdAt: idTime(id).toISOString() }];
}

/** A tenant exists once it has had an endpoint or an event. */
export async function tenantNamed({ runtime, actor }: Context, tenant: string): Promise<SearchHit[]> {
  const endpoints = await runtime.db.endpoint.count({
    where: { ...visibleTo(actor), tenant, state: { not: "deleted" } },
  });
  if (endpoints === 0 && !(await hasPublished(runtime.db, visibilityOf(actor), tenant))) return [];
  const detail = counted(endpoints, "endpoint");
  return [{ kind: "tenant", id: tenant, environment: actor.environment, title: tenant, detail }];
}
