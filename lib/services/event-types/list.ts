import { visibilityOf } from "@/lib/db/sql/visible";
import { readCataloguePage } from "@/lib/history/events/catalogue";
import type { Context } from "@/lib/runtime/context";
import { type Page, toPage } from "@/lib/schemas/common";
import { type EventType, type EventTypeQuery, eventTypeQuerySchema } from "@/lib/schemas/event";
import { authorize } from "../access";
import { validate } from "../validate";
import { presentEventType } from "./present";

/** Types that the sender has described, and those published for a tenant that the caller may see. */
export async function listEventTypes(ctx: Context, input: EventTypeQuery): Promise<Page<EventType>> {
  authorize(ctx, "events.read");
  const { limit, cursor } = validate(eventTypeQuerySchema, input);
  const rows = await readCataloguePage(ctx.runtime.db, visibilityOf(ctx.actor), { cursor, count: limit + 1 });
  return toPage(rows, limit, presentEventType);
}
