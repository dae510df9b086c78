import { Prisma, type Tx } from "@/lib/db/client";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { inRange } from "@/lib/history/paging/id-range";
import { databaseNow } from "@/lib/platform/clock";
import { idFloor, idTime } from "@/lib/platform/ids";
import { readRetention } from "@/lib/runtime/installation/retention";
import { DAY_MS } from "@/lib/schemas/durations";
import type { RecoveryCounts } from "@/lib/schemas/recovery";
import { readBookmark } from "../retention/bookmark";
import { NO_COUNTS } from "./find";
import { type Owed, stillOwed } from "./owed";
import { CLOCK_SLACK_MS, eventRange, type Scope } from "./period";
import { byEvent, chunks, type Task } from "./steps";
import { subscribed, typeTest } from "./subscription";
import { findUnrouted } from "./unrouted";
import { findWaiting } from "./waiting";

const CHECK_SIZE = 10_000;
const EVENT_ID = Prisma.sql`event_id`;

/** What a recovery has to do, oldest event first. Missed and unmatched events that are in `known` are passed over. */
export async function surveyTasks(
  tx: Tx,
  endpoint: StoredEndpoint,
  scope: Scope,
  known?: ReadonlySet<string>,
): Promise<{ counts: RecoveryCounts; tasks: Task[] }> {
  const tasks: Task[] = [];
  const counts = await survey(tx, endpoint, scope, { known, onTask: (task) => tasks.push(task) });
  return { counts, tasks: tasks.sort(byEvent) };
}

/** Counts what a recovery has to do. Each event is counted once, and under the same kind whatever else is included. */
export async function survey(
  tx: Tx,
  endpoint: StoredEndpoint,
  scope: Scope,
  { known, onTask }: { known?: ReadonlySet<string>; onTask?: (task: Task) => void } = {},
): Promise<RecoveryCounts> {
  const counts = { ...NO_COUNTS };
  const isAsked = typeTest(scope.eventTypes);
  const count = (kind: keyof RecoveryCounts, { eventId, size }: Owed): void => {
    counts[size === null ? "unavailable" : kind]++;
    if (size !== null) onTask?.({ eventId });
  };

  if (scope.include.includes("pending")) {
    const inScope = Prisma.sql`
      endpoint_id = ${endpoint.id} AND seq > ${endpoint.cutoffSeq} AND ${inRange(eventRange(scope), EVENT_ID)}`;
    const waiting = (await findWaiting(tx, inScope)).filter(({ type }) => isAsked(type));
    // The rest are not excluded: they stay owed, and go out on their own schedule.
    const wanted = await subscribed(tx, endpoint, waiting);
    for (const delivery of wanted) onTask?.(delivery);
    counts.pending = wanted.length;
  }

  const floor = await wholeHistorySince(tx);
  const failed = scope.include.includes("failed") ? await findFailed(tx, endpoint, scope, floor) : [];
  for (const eventIds of chunks(failed, CHECK_SIZE)) {
    const owed = (await stillOwed(tx, endpoint, eventIds)).filter(({ type }) => isAsked(type));
    const wanted = await subscribed(tx, endpoint, owed);
    for (const event of wanted) count("failed", event);
    counts.excluded += owed.length - wanted.length;
  }

  const aboveFloor = { ...scope, since: new Date(Math.max(scope.since.getTime(), floor)) };
  for await (const events of findUnrouted(tx, endpoint, aboveFloor, known)) {
    const byId = new Map(events.map((event) => [event.eventId, event]));
    for (const owed of await stillOwed(tx, endpoint, [...byId.keys()])) {
      const event = byId.get(owed.eventId);
      if (!event || owed.replayOf !== null) continue;
      if (event.subscribedNow) count(event.kind, owed);
      else counts.excluded++;
    }
  }
  return counts;
}

/**
 * An event from before this time may have had a success or a cancel that retention has deleted. The bookmark says how
 * far any earlier retention got. The present one counts too, since deliveries are swept before the bookmark moves.
 */
async function wholeHistorySince(tx: Tx): Promise<number> {
  const swept = await readBookmark(tx, "retention.events");
  const { history } = await readRetention(tx);
  return Math.max(swept ? idTime(swept).getTime() + 1 : 0, databaseNow() - history * DAY_MS);
}

/**
 * The events with a delivery that has failed, or that is under the cutoff and about to. Below `floor` that must be the
 * event's first, and the event never resent: only a resend can end before the first delivery, and be deleted before it.
 */
async function findFailed(tx: Tx, endpoint: StoredEndpoint, scope: Scope, floor: number): Promise<string[]> {
  const inScope = Prisma.sql`${inRange(eventRange(scope), EVENT_ID)} AND (
    event_id >= ${idFloor("evt", floor)} OR NOT replayed AND event_id NOT IN (
      SELECT target_id FROM audit_entry WHERE endpoint_id = ${endpoint.id} AND action = 'event.resent'))`;
  const rows = await tx.$queryRaw<{ eventId: string }[]>`
    SELECT event_id AS "eventId" FROM delivery_group g, LATERAL (
      SELECT event_id, replayed FROM finished_delivery
      WHERE group_id = g.id AND id >= ${idFloor("del", scope.since.getTime() - CLOCK_SLACK_MS)} OFFSET 0
    ) failed
    WHERE g.endpoint_id = ${endpoint.id} AND g.status = 'failed' AND ${inScope}
    UNION ALL
    SELECT event_id FROM queued_delivery WHERE endpoint_id = ${endpoint.id} AND seq <= ${endpoint.cutoffSeq} AND ${inScope}`;
  return [...new Set(rows.map((row) => row.eventId))].sort();
}
