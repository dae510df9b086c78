import { type EventType as EventTypeRow, Prisma } from "@/lib/db/client";
import { visibleSql } from "@/lib/db/sql/visible";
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
  const { environment } = ctx.actor;
  const pastCursor = Prisma.sql`
    AND (created_at, type) < (SELECT created_at, type FROM event_type WHERE environment = ${environment} AND type = ${cursor})`;
  const publishedFor = (tenants: Prisma.Sql) =>
    Prisma.sql`EXISTS (SELECT FROM event_group WHERE type = event_type.type AND ${tenants})`;

  const rows = await ctx.runtime.db.$queryRaw<(Omit<EventTypeRow, "environment"> & { id: string })[]>`
    SELECT type AS id, type, description, fires_when AS "firesWhen", example, created_at AS "createdAt"
    FROM event_type
    WHERE environment = ${environment} ${cursor === undefined ? Prisma.empty : pastCursor} AND (
      num_nonnulls(description, fires_when, example) > 0
      OR ${publishedFor(visibleSql(ctx.actor))}
      OR NOT ${publishedFor(Prisma.sql`environment = ${environment}`)}
    )
    ORDER BY created_at DESC, type DESC LIMIT ${limit + 1}`;
  return toPage(rows, limit, presentEventType);
}
