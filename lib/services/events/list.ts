import { Prisma } from "@/lib/db/client";
import { visibleWith } from "@/lib/db/sql/visible";
import { idRange } from "@/lib/history/paging/id-range";
import { newestInGroups, newestInWindow, newestWhere, type Search } from "@/lib/history/paging/newest";
import type { Context } from "@/lib/runtime/context";
import { type Page, toPage } from "@/lib/schemas/common";
import { type EventQuery, eventQuerySchema, type PublishedEvent } from "@/lib/schemas/event";
import { authorize } from "../access";
import { snapshot } from "../paging/snapshot";
import { validate } from "../validate";
import { presentEvent } from "./find";

export async function listEvents(ctx: Context, input: EventQuery): Promise<Page<PublishedEvent>> {
  authorize(ctx, "events.read");
  const { tenant, type, reference, limit, ...bounds } = validate(eventQuerySchema, input);
  const search: Search = {
    table: "event",
    where: visibleWith(ctx.actor, { tenant, type }),
    range: idRange("evt", bounds),
    count: limit + 1,
  };
  const rows = await snapshot(ctx.runtime.db, async (tx) => {
    const ids =
      reference === undefined
        ? ((await newestInWindow(tx, search)) ?? (await newestInGroups(tx, search, "event_group")))
        : await newestWhere(tx, search, Prisma.sql`reference = ${reference}`);
    return tx.event.findMany({ where: { id: { in: ids } }, omit: { data: true }, orderBy: { id: "desc" } });
  });
  return toPage(rows, limit, presentEvent);
}
