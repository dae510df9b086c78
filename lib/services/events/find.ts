import { visibilityOf } from "@/lib/db/sql/visible";
import { readEvent, type StoredEvent } from "@/lib/history/events/read";
import { idTime } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";
import type { PublishedEvent } from "@/lib/schemas/event";

/** An event that the caller may see, without its payload. It checks no permission. */
export async function findEvent(ctx: Context, id: string): Promise<StoredEvent> {
  const event = couldBeId(id) && (await readEvent(ctx.runtime.db, visibilityOf(ctx.actor), id));
  if (event) return event;
  throw new Refusal(
    "event_not_found",
    "No event has this id. Check the id and the environment; old events are deleted after the retention period.",
  );
}

export function presentEvent({ id, type, tenant, reference, deliveryCount }: StoredEvent): PublishedEvent {
  return { id, type, tenant, reference, deliveryCount, createdAt: idTime(id).toISOString() };
}
