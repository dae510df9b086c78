import { type Endpoint, Prisma, type Tx } from "@/lib/db/client";
import { idFloor } from "@/lib/platform/ids";
import type { RecoveryCounts } from "@/lib/schemas/recovery";
import { inRange } from "../paging/id-range";
import { NO_COUNTS } from "./find";
import { type Owed, stillOwed } from "./owed";
import { CLOCK_SLACK_MS, eventRange, type Scope } from "./period";
import { byEvent, chunks, type Task } from "./steps";
import { subscribed, typeTest } from "./subscription";
import { findUnrouted } from "./unrouted";
import { findWaiting } from "./waiting";

const CHECK_SIZE = 10_000;
const EVENT_ID = Prisma.sql`event_id`;

/**
 * Works out what a recovery has to do, oldest event first. Each event is counted once, and under the same kind whatever
 * else is included. Missed and unmatched events that are in `known` are passed over.
 */
export async function survey(
  tx: Tx,
  endpoint: Endpoint,
  scope: Scope,
  known?: ReadonlySet<string>,
): Promise<{ counts: RecoveryCounts; tasks: Task[] }> {
  const counts = { ...NO_COUNTS };
  const tasks: Task[] = [];
  const isAsked = typeTest(scope.eventTypes);
  const count = (kind: keyof RecoveryCounts, { eventId, size }: Owed): void => {
    counts[size === null ? "unavailable" : kind]++;
    if (size !== null) tasks.push({ eventId });
  };

  if (scope.include.includes("pending")) {
    const inScope = Prisma.sql`
      endpoint_id = ${endpoint.id} AND seq > ${endpoint.cutoffSeq} AND ${inRange(eventRange(scope), EVENT_ID)}`;
    const waiting = (await findWaiting(tx, inScope)).filter(({ type }) => isAsked(type));
    for (const delivery of await subscribed(tx, endpoint, waiting)) tasks.push(delivery);
    counts.pending = tasks.length;
    counts.excluded = waiting.length - tasks.length;
  }

  const failed = scope.include.includes("failed") ? await findFailed(tx, endpoint, scope) : [];
  for (const eventIds of chunks(failed, CHECK_SIZE)) {
    const owed = (await stillOwed(tx, endpoint, eventIds)).filter(({ type }) => isAsked(type));
    const wanted = await subscribed(tx, endpoint, owed);
    for (const event of wanted) count("failed", event);
    counts.excluded += owed.length - wanted.length;
  }

  for (const events of chunks((await findUnrouted(tx, endpoint, scope, known)).sort(byEvent), CHECK_SIZE)) {
    const byId = new Map(events.map((event) => [event.eventId, event]));
    for (const owed of await stillOwed(tx, endpoint, [...byId.keys()])) {
      const event = byId.get(owed.eventId);
      if (!event || owed.replayOf !== null) continue;
      if (event.subscribedNow) count(event.kind, owed);
      else counts.excluded++;
    }
  }
  return { counts, tasks: tasks.sort(byEvent) };
}

/** The events with a delivery that has failed, or that is under the cutoff and about to. */
async function findFailed(tx: Tx, endpoint: Endpoint, scope: Scope): Promise<string[]> {
  const inPeriod = inRange(eventRange(scope), EVENT_ID);
  const rows = await tx.$queryRaw<{ eventId: string }[]>`
    SELECT event_id AS "eventId" FROM delivery_group g, LATERAL (
      SELECT event_id FROM finished_delivery
      WHERE group_id = g.id AND id >= ${idFloor("del", scope.since.getTime() - CLOCK_SLACK_MS)} OFFSET 0
    ) failed
    WHERE g.endpoint_id = ${endpoint.id} AND g.status = 'failed' AND ${inPeriod}
    UNION ALL
    SELECT event_id FROM queued_delivery WHERE endpoint_id = ${endpoint.id} AND seq <= ${endpoint.cutoffSeq} AND ${inPeriod}`;
  return [...new Set(rows.map((row) => row.eventId))].sort();
}
