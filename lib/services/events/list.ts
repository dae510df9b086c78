import { visibilityOf } from "@/lib/db/sql/visible";
import { readEventPage } from "@/lib/history/events/page";
import { idRange } from "@/lib/history/paging/id-range";
import type { Context } from "@/lib/runtime/context";
import { type Page, toPage } from "@/lib/schemas/common";
import { type EventQuery, eventQuerySchema, type PublishedEvent } from "@/lib/schemas/event";
import { authorize } from "../access";
import { validate } from "../validate";
import { presentEvent } from "./find";

export async function listEvents(ctx: Context, input: EventQuery): Promise<Page<PublishedEvent>> {
  authorize(ctx, "events.read");
  const { tenant, type, reference, limit, ...bounds } = validate(eventQuerySchema, input);
  const page = { range: idRange("evt", bounds), count: limit + 1 };
  const rows = await readEventPage(ctx.runtime.db, visibilityOf(ctx.actor), { tenant, type, reference }, page);
  return toPage(rows, limit, presentEvent);
}
