import type { Event, Tx } from "@/lib/db/client";
import { visibleTo } from "@/lib/db/sql/visible";
import { idTime } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";
import type { PublishedEvent } from "@/lib/schemas/event";

type EventRow = Omit<Event, "data">;

/** An event that the caller may see, without its payload. It checks no permission. */
export async function findEvent(ctx: Context, id: string): Promise<EventRow> {
  const event =
    couldBeId(id) &&
    (await ctx.runtime.db.event.findFirst({ where: { id, ...visibleTo(ctx.actor) }, omit: { data: true } }));
  if (event) return event;
  throw new Refusal(
    "event_not_found",
    "No event has this id. Check the id and the environment; old events are deleted after the retention period.",
  );
}

/** An event's `data` as published, or null if it is no longer kept. */
export async function readPayloadText(tx: Tx, id: string): Promise<string | null> {
  const event = await tx.event.findUnique({ where: { id }, select: { data: true } });
  return event?.data ? Buffer.from(event.data).toString() : null;
}

export function presentEvent({ id, type, tenant, reference, deliveryCount }: EventRow): PublishedEvent {
  return { id, type, tenant, reference, deliveryCount, createdAt: idTime(id).toISOString() };
}
