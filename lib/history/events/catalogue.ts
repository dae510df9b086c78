import { type Db, type EventType, Prisma } from "@/lib/db/client";
import { type Visibility, visibleSql } from "@/lib/db/sql/visible";

/** An event type and what the sender wrote about it. Its `id` is its name, which is also the cursor. */
export type CatalogueEntry = Omit<EventType, "environment"> & { id: string };

/** Newest first. A type that nobody described is left out if only tenants out of sight have published it. */
export function readCataloguePage(
  db: Db,
  visibility: Visibility,
  { cursor, count }: { cursor?: string; count: number },
): Promise<CatalogueEntry[]> {
  const { environment } = visibility;
  const pastCursor = Prisma.sql`
    AND (created_at, type) < (SELECT created_at, type FROM event_type WHERE environment = ${environment} AND type = ${cursor})`;
  const publishedFor = (tenants: Prisma.Sql) =>
    Prisma.sql`EXISTS (SELECT FROM event_group WHERE type = event_type.type AND ${tenants})`;

  return db.$queryRaw<CatalogueEntry[]>`
    SELECT type AS id, type, description, fires_when AS "firesWhen", example, created_at AS "createdAt"
    FROM event_type
    WHERE environment = ${environment} ${cursor === undefined ? Prisma.empty : pastCursor} AND (
      num_nonnulls(description, fires_when, example) > 0
      OR ${publishedFor(visibleSql(visibility))}
      OR NOT ${publishedFor(Prisma.sql`environment = ${environment}`)}
    )
    ORDER BY created_at DESC, type DESC LIMIT ${count}`;
}
