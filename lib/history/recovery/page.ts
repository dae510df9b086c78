// A recovery walks indexes a page at a time, and can stop after any row. Both what a page reads and what it returns
// are bounded, however few of the rows are wanted.
import { Prisma, type Tx } from "@/lib/db/client";
import { alongIndex, limitStoppingEarly } from "@/lib/queue/reads/planner";

const READ_ROWS = 50_000;
const PAGE_ROWS = 5_000;

export interface WalkedPage<Row> {
  rows: Row[];
  /** The row to go on after, which need not be a wanted one. Null at the end. */
  last: Row | null;
}

const LIMIT = limitStoppingEarly(READ_ROWS);

async function readPage<Row>(tx: Tx, inOrder: Prisma.Sql): Promise<WalkedPage<Row>> {
  const read = await tx.$queryRaw<(Row & { wanted: boolean; atLimit: boolean })[]>`
    SELECT * FROM (SELECT *, row_number() OVER () = ${READ_ROWS} AS "atLimit" FROM (${inOrder} ${LIMIT}) walked) numbered
    WHERE wanted OR "atLimit" LIMIT ${PAGE_ROWS}`;
  const last = read.at(-1);
  return {
    rows: read.filter(({ wanted }) => wanted),
    last: last && (last.atLimit || read.length === PAGE_ROWS) ? last : null,
  };
}

interface Selection {
  columns: Prisma.Sql;
  wanted: Prisma.Sql;
}

export interface QueuePosition {
  seq: number;
}

interface QueueWalk extends Selection {
  endpointId: string;
  /** Sequence numbers above `above`, up to `upTo`. */
  above: number;
  upTo: number;
  backwards?: boolean;
}

/** Walks an endpoint's queued deliveries `q` by sequence number. */
export function walkQueue<Row>(tx: Tx, walk: QueueWalk): Promise<WalkedPage<Row & QueuePosition>> {
  return readPage(
    tx,
    Prisma.sql`
      SELECT q.seq::float8, ${walk.columns}, ${walk.wanted} AS wanted FROM queued_delivery q
      WHERE endpoint_id = ${walk.endpointId} AND q.seq > ${walk.above} AND q.seq <= ${walk.upTo}
      ORDER BY q.seq ${Prisma.raw(walk.backwards ? "DESC" : "ASC")}`,
  );
}

export interface GroupPosition {
  groupId: string;
  id: string;
}

interface GroupWalk extends Selection {
  table: "event" | "finished_delivery";
  groupIds: string[];
  range: { from: string; to: string };
  after: GroupPosition | null;
}

/** Walks the rows of some groups, one group after another, as no index has several groups in the order of ids. */
export function walkGroups<Row>(tx: Tx, walk: GroupWalk): Promise<WalkedPage<Row & GroupPosition>> {
  const { table, range, after } = walk;
  // The range may have shrunk since the last page.
  const resumeAfter = after && after.id > range.from ? after.id : range.from;
  const start = Prisma.sql`CASE WHEN g.id = ${after?.groupId ?? null}::bigint THEN ${resumeAfter} ELSE ${range.from} END`;
  const remaining = walk.groupIds.filter((groupId) => after === null || groupId >= after.groupId).sort();
  return readPage(
    tx,
    Prisma.sql`
      SELECT member.* FROM unnest(${remaining}::bigint[]) g (id), LATERAL (
        SELECT group_id::text AS "groupId", t.id, ${walk.columns}, ${walk.wanted} AS wanted FROM ${Prisma.raw(table)} t
        WHERE ${alongIndex(["group_id", "t.id"], ">", [Prisma.sql`g.id`, start])}
          AND ${alongIndex(["group_id", "t.id"], "<", [Prisma.sql`g.id`, range.to])}
        ORDER BY group_id, t.id ${LIMIT}
      ) member`,
  );
}
