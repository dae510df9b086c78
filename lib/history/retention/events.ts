import { Prisma, type Tx } from "@/lib/db/client";
import { idFloor } from "@/lib/platform/ids";
import { removePreviews } from "@/lib/queue/previews";
import { PLANNED_ALONE } from "@/lib/queue/reads/planner";
import { moveBookmark, readBookmark } from "./bookmark";
import { type Cutoffs, deleteOldest, SWEEP_BATCH, type Sweep } from "./sweep";

const NOT_QUEUED = Prisma.sql`NOT EXISTS (SELECT FROM queued_delivery WHERE event_id = event.id ${PLANNED_ALONE})`;
const UNUSED = Prisma.sql`${NOT_QUEUED} AND NOT EXISTS (SELECT FROM finished_delivery WHERE event_id = event.id ${PLANNED_ALONE})`;
const ERASABLE = Prisma.sql`data IS NOT NULL AND ${NOT_QUEUED}`;

/** A delivery's `finished_at` is set when its transaction begins, so it can come into view a little later. */
const COMMIT_LAG_MS = 60_000;

/**
 * A replay holds its event until it commits. Skipping would leave the event for good, so this waits, and the caller
 * tests `condition` again in a new statement, which sees the replay's delivery.
 */
async function lockEvents(tx: Tx, ids: string[], condition: Prisma.Sql): Promise<Prisma.Sql | null> {
  if (ids.length === 0) return null;
  const [{ locked }] = await tx.$queryRaw<[{ locked: string[] }]>`
    SELECT ARRAY(SELECT id FROM event WHERE id = ANY(${ids}) AND ${condition} ORDER BY id FOR UPDATE) AS locked`;
  return locked.length > 0 ? Prisma.sql`id = ANY(${locked}) AND ${condition}` : null;
}

async function deleteUnused(tx: Tx, ids: string[]): Promise<void> {
  const unused = await lockEvents(tx, ids, UNUSED);
  if (unused) await tx.$executeRaw`DELETE FROM event WHERE ${unused}`;
}

async function eraseUnneeded(tx: Tx, ids: string[]): Promise<void> {
  const erasable = await lockEvents(tx, ids, ERASABLE);
  if (erasable) await tx.$executeRaw`UPDATE event SET data = NULL WHERE ${erasable}`;
}

/** The events that have aged past `cutoff` since this bookmark was last moved. */
async function newlyOld(tx: Tx, bookmark: "retention.events" | "retention.payloads", cutoff: Date): Promise<string[]> {
  const after = (await readBookmark(tx, bookmark)) ?? "";
  const [{ ids }] = await tx.$queryRaw<[{ ids: string[] }]>`
    SELECT ARRAY(
      SELECT id FROM event WHERE id > ${after} AND id < ${idFloor("evt", cutoff)} ORDER BY id LIMIT ${SWEEP_BATCH}) AS ids`;
  const last = ids.at(-1);
  if (last) await moveBookmark(tx, bookmark, last);
  return ids;
}

/** An event is older than its deliveries, so it goes with the last of them. */
export const sweepDeliveries: Sweep = async (tx, { history }) => {
  const [{ eventIds, count }] = await tx.$queryRaw<[{ eventIds: string[] | null; count: number }]>`
    WITH deleted AS (
      ${deleteOldest("finished_delivery", Prisma.sql`finished_at < ${history}`, "finished_at")} RETURNING event_id
    )
    SELECT array_agg(DISTINCT event_id) AS "eventIds", count(*)::int FROM deleted`;
  await deleteUnused(tx, eventIds ?? []);
  return count === SWEEP_BATCH;
};

/** Catches the events that never had a delivery. */
export const sweepEvents: Sweep = async (tx, { history }) => {
  const ids = await newlyOld(tx, "retention.events", history);
  await deleteUnused(tx, ids);
  return ids.length === SWEEP_BATCH;
};

export const sweepPayloads: Sweep = async (tx, { payloads }) => {
  const ids = await newlyOld(tx, "retention.payloads", payloads);
  await eraseUnneeded(tx, ids);
  return ids.length === SWEEP_BATCH;
};

/** Trails `sweepPayloads` through the history, in steps counted in deliveries, as one event may have thousands. */
export async function sweepPreviews(tx: Tx): Promise<boolean> {
  const after = (await readBookmark(tx, "retention.previews")) ?? "";
  const limit = (await readBookmark(tx, "retention.payloads")) ?? "";
  if (after >= limit) return false;
  const [full] = await tx.$queryRaw<{ reached: string }[]>`
    SELECT event_id AS reached FROM finished_delivery WHERE event_id > ${after} AND event_id <= ${limit}
    ORDER BY event_id OFFSET ${SWEEP_BATCH - 1} LIMIT 1`;
  const reached = full?.reached ?? limit;
  await removePreviews(tx, Prisma.sql`event_id > ${after} AND event_id <= ${reached}`);
  await moveBookmark(tx, "retention.previews", reached);
  return reached < limit;
}

/**
 * Under a longer retention, a payload that was passed over for a waiting delivery's sake is young again, and must be
 * looked at a second time. The previews of what has been erased so far go first.
 */
export const rewindPayloads: Sweep = async (tx, { payloads }) => {
  const cutoff = idFloor("evt", payloads);
  if (((await readBookmark(tx, "retention.payloads")) ?? "") <= cutoff) return false;
  if (await sweepPreviews(tx)) return true;
  await moveBookmark(tx, "retention.payloads", cutoff);
  await moveBookmark(tx, "retention.previews", cutoff);
  return false;
};

/** Follows deliveries as they finish, for the old payloads and previews that the other sweeps had to leave. */
export const sweepReleasedPayloads: Sweep = async (tx, cutoffs) => {
  const settled = settledBefore(cutoffs);
  const bookmark = await readBookmark(tx, "retention.released");
  const after = bookmark ? new Date(bookmark) : settled;
  const [{ reached, count }] = await tx.$queryRaw<[{ reached: Date | null; count: number }]>`
    SELECT max(finished_at) AS reached, count(*)::int FROM (
      SELECT finished_at FROM finished_delivery WHERE finished_at > ${after} AND finished_at <= ${settled}
      ORDER BY finished_at LIMIT ${SWEEP_BATCH}) batch`;
  if (reached) {
    const [{ ids }] = await tx.$queryRaw<[{ ids: string[] | null }]>`
      SELECT array_agg(DISTINCT event_id) FILTER (WHERE event_id < ${idFloor("evt", cutoffs.payloads)}) AS ids
      FROM finished_delivery WHERE finished_at > ${after} AND finished_at <= ${reached}`;
    if (ids) {
      await eraseUnneeded(tx, ids);
      await removePreviews(
        tx,
        Prisma.sql`finished_at > ${after} AND finished_at <= ${reached} AND event_id = ANY(${ids})`,
      );
    }
  }
  if (reached || !bookmark) await moveBookmark(tx, "retention.released", (reached ?? after).toISOString());
  return count === SWEEP_BATCH;
};

/** Payloads that are kept for less than the lag are not made to wait for all of it. */
function settledBefore({ now, payloads }: Cutoffs): Date {
  return new Date(Math.max(now.getTime() - COMMIT_LAG_MS, payloads.getTime()));
}
