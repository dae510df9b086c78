import { Prisma, type Tx } from "@/lib/db/client";
import type { IdRange } from "@/lib/history/paging/id-range";
import { type GroupPosition, type WalkedPage, walkGroups } from "./page";

/** What a recovery knows of an event before it reads the payload. */
export interface EventSummary {
  eventId: string;
  type: string;
  /** Of its payload, or null once that is gone. */
  size: number | null;
}

/** A group for each type that the tenant has published. */
export async function readEventGroups(
  tx: Tx,
  { environment, tenant }: { environment: string; tenant: string },
): Promise<{ groupId: string; type: string }[]> {
  const groups = await tx.eventGroup.findMany({ where: { environment, tenant }, select: { id: true, type: true } });
  return groups.map(({ id, type }) => ({ groupId: String(id), type }));
}

interface RoutedSearch {
  groupIds: string[];
  range: IdRange;
  /** The tenant's versions from `from` and below `to`. */
  versions: { from: number; to: number | null };
  after: GroupPosition | null;
}

/** The events of some groups that were routed by certain versions of their tenant's endpoints. */
export function readRoutedBy(
  tx: Tx,
  { versions, ...walk }: RoutedSearch,
): Promise<WalkedPage<EventSummary & GroupPosition>> {
  return walkGroups(tx, {
    ...walk,
    table: "event",
    columns: Prisma.sql`t.id AS "eventId", type, octet_length(data) AS size`,
    wanted: Prisma.sql`tenant_version <@ int4range(${versions.from}, ${versions.to})`,
  });
}

/** How many of the events, from the first on, it takes to reach `bytes` of payload. All of them, if they do not. */
export async function countUpToBytes(tx: Tx, eventIds: string[], bytes: number): Promise<number> {
  const [reached] = await tx.$queryRaw<{ position: number }[]>`
    SELECT position::int FROM (
      SELECT position, sum((SELECT octet_length(data) FROM event WHERE id = given.id)) OVER (ORDER BY position) AS total
      FROM unnest(${eventIds}::text[]) WITH ORDINALITY given (id, position)
    ) running WHERE total >= ${bytes} LIMIT 1`;
  return reached?.position ?? eventIds.length;
}

/** Leaves out the events whose payload is gone. */
export function readPayloadTexts(tx: Tx, eventIds: string[]): Promise<{ id: string; json: string }[]> {
  return tx.$queryRaw`SELECT id, convert_from(data, 'UTF8') AS json FROM event WHERE id = ANY(${eventIds}) AND data IS NOT NULL`;
}
