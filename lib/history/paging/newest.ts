import { Prisma, type Tx } from "@/lib/db/client";
import { alongIndex, PLANNED_ALONE } from "@/lib/queue/reads/planner";
import { type IdRange, inRange } from "./id-range";

/** The newest `count` rows in a range. */
export interface PageBounds {
  range: IdRange;
  count: number;
}

/** A request for a page of ids among the matching rows of a big table. */
export interface IdSearch extends PageBounds {
  table: "event" | "finished_delivery" | "queued_delivery";
  /** On columns that the table shares with its groups. A table without groups goes by the alias `q`. */
  where: Prisma.Sql;
}

export const WINDOW_ROWS = 2_000;

async function selectIds(tx: Tx, query: Prisma.Sql): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>(query);
  return rows.map((row) => row.id);
}

/**
 * Looks only at the newest rows, which is enough for common values. Null means that the answer lies further back.
 * `within` is the predicate of a partial index that holds every match, so that the window reaches further.
 */
export async function newestInWindow(tx: Tx, search: IdSearch, within = Prisma.sql`true`): Promise<string[] | null> {
  const rows = await tx.$queryRaw<{ id: string; matches: boolean | null; last: boolean }[]>`
    SELECT id, matches, last FROM (
      SELECT id, ${search.where} AS matches, row_number() OVER (ORDER BY id DESC) = ${WINDOW_ROWS} AS last
      FROM ${Prisma.raw(search.table)} q WHERE ${within} AND ${inRange(search.range)}
      ORDER BY id DESC LIMIT ${WINDOW_ROWS}
    ) newest
    WHERE matches OR last ORDER BY id DESC LIMIT ${search.count}`;
  const ids = rows.filter((row) => row.matches).map((row) => row.id);
  return ids.length < search.count && rows.at(-1)?.last ? null : ids;
}

/**
 * Finds rare values at a cost that grows with the number of matching groups, not of rows.
 * The newest `count` rows can only come from the `count` groups whose own newest rows are newest.
 */
export function newestInGroups(tx: Tx, search: IdSearch, groups: "event_group" | "delivery_group"): Promise<string[]> {
  const { table, where, range, count } = search;
  const newestOf = (group: Prisma.Sql, limit: number) => Prisma.sql`
    SELECT id FROM ${Prisma.raw(table)}
    WHERE ${alongIndex(["group_id", "id"], "<", [group, range.to])}
    ORDER BY group_id DESC, id DESC LIMIT ${limit}`;
  return selectIds(
    tx,
    Prisma.sql`
      SELECT member.id FROM (
        SELECT candidate.id
        FROM ${Prisma.raw(groups)} candidate, LATERAL (${newestOf(Prisma.sql`candidate.id`, 1)}) head
        WHERE ${where} AND head.id >= ${range.from}
        ORDER BY head.id DESC LIMIT ${count}
      ) best, LATERAL (${newestOf(Prisma.sql`best.id`, count)}) member
      WHERE member.id >= ${range.from}
      ORDER BY member.id DESC LIMIT ${count}`,
  );
}

/** For a condition that has an index of its own. */
export function newestWhere(
  tx: Tx,
  { table, where, range, count }: IdSearch,
  condition: Prisma.Sql,
): Promise<string[]> {
  return selectIds(
    tx,
    Prisma.sql`
      SELECT id FROM ${Prisma.raw(table)} q WHERE ${condition} AND ${where} AND ${inRange(range)}
      ORDER BY id DESC LIMIT ${count}`,
  );
}

/** For a condition that few rows meet. They are all fetched first, so no estimate can lead to a walk of the table. */
export function newestAmong(tx: Tx, { table, where, range, count }: IdSearch, few: Prisma.Sql): Promise<string[]> {
  return selectIds(
    tx,
    Prisma.sql`
      SELECT id FROM (SELECT * FROM ${Prisma.raw(table)} WHERE ${few} ${PLANNED_ALONE}) q
      WHERE ${where} AND ${inRange(range)} ORDER BY id DESC LIMIT ${count}`,
  );
}
