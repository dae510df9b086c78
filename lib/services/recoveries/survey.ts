import { type Endpoint, Prisma, type Tx } from "@/lib/db/client";
import { idFloor } from "@/lib/platform/ids";
import { IS_PENDING } from "@/lib/queue/fragments";
import type { RecoveryCounts, RecoveryKind } from "@/lib/schemas/recovery";
import { type IdRange, inRange } from "../paging/id-range";
import { findMissed } from "./missed";
import { stillOwed } from "./owed";
import { CLOCK_SLACK_MS, eventRange, type Period } from "./period";

const STEP_SIZE = 1_000;
const CHECK_SIZE = 10_000;

/** A bounded share of a recovery's work: events to queue again, and waiting deliveries to make due. */
interface Step {
  eventIds: string[];
  deliveryIds: string[];
}

interface Waiting {
  eventId: string;
  deliveryId: string;
}

/** Works out what a recovery has to do, in steps that run from the oldest event to the newest. */
export async function survey(
  tx: Tx,
  endpoint: Endpoint,
  { since, until, include }: Period & { include: RecoveryKind[] },
): Promise<{ counts: RecoveryCounts; steps: Step[] }> {
  const range = eventRange({ since, until });
  const waiting = include.includes("pending") ? await findWaiting(tx, endpoint.id, range) : [];
  const failed = new Set(include.includes("failed") ? await findFailed(tx, endpoint.id, range, since) : []);
  const missed = include.includes("missed") ? await findMissed(tx, endpoint, { since, until }) : [];

  const counts = { failed: 0, missed: 0, pending: waiting.length, unavailable: 0 };
  const work: { eventId: string; deliveryId?: string }[] = waiting;
  for (const eventIds of chunks([...new Set([...failed, ...missed])].sort(), CHECK_SIZE)) {
    for (const { eventId, hasPayload } of await stillOwed(tx, endpoint.id, eventIds)) {
      if (hasPayload) {
        counts[failed.has(eventId) ? "failed" : "missed"]++;
        work.push({ eventId });
      } else counts.unavailable++;
    }
  }
  work.sort((a, b) => (a.eventId < b.eventId ? -1 : 1));
  const steps = chunks(work, STEP_SIZE).map((share) => ({
    eventIds: share.filter((item) => !item.deliveryId).map((item) => item.eventId),
    deliveryIds: share.flatMap((item) => item.deliveryId ?? []),
  }));
  return { counts, steps };
}

function findWaiting(tx: Tx, endpointId: string, events: IdRange): Promise<Waiting[]> {
  return tx.$queryRaw<Waiting[]>`
    SELECT event_id AS "eventId", id AS "deliveryId" FROM queued_delivery q
    WHERE endpoint_id = ${endpointId} AND ${inRange(events, Prisma.sql`event_id`)} AND ${Prisma.raw(IS_PENDING)}`;
}

async function findFailed(tx: Tx, endpointId: string, events: IdRange, since: Date): Promise<string[]> {
  const rows = await tx.$queryRaw<{ eventId: string }[]>`
    SELECT event_id AS "eventId" FROM delivery_group g, LATERAL (
      SELECT event_id FROM finished_delivery
      WHERE group_id = g.id AND id >= ${idFloor("del", since.getTime() - CLOCK_SLACK_MS)} OFFSET 0
    ) failed
    WHERE g.endpoint_id = ${endpointId} AND g.status = 'failed' AND ${inRange(events, Prisma.sql`event_id`)}`;
  return rows.map((row) => row.eventId);
}

function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}
