// A recovery counts in three stages. It waits for the publishes that were open when it began, since they may have seen
// the endpoint disabled. It surveys. On an ordered endpoint, it then lists the deliveries that are already in line.
import { readEndpoint, readRevisions, type StoredEndpoint } from "@/lib/db/endpoint-row";
import { readLineBackwards } from "@/lib/history/recovery/waiting";
import { databaseNow } from "@/lib/platform/clock";
import { idTime } from "@/lib/platform/ids";
import { OperatorError } from "@/lib/platform/operator-error";
import { makeDue } from "@/lib/queue/changes/make-due";
import { findOpenPublishes } from "@/lib/queue/intake/open-publishes";
import { unblockLane } from "@/lib/queue/lanes/block";
import type { QueueTx } from "@/lib/queue/transaction";
import { completeAudit } from "../audit/record";
import { pinEndpoint } from "../endpoints/find";
import { addItems } from "../operations/items";
import { addCounts, type CountStep, type Counts, type Operation } from "../operations/kind";
import { lineItems, lowestOf } from "./line";
import {
  type Beginning,
  type CountCursor,
  endpointIdOf,
  isCalledOff,
  itemKey,
  type RecoveryItem,
  type StoredRecovery,
  type WorkCursor,
  withEveryCount,
} from "./stored";
import type { Found, Survey, SurveyPosition } from "./survey/source";
import { sourcesOf, surveyPage } from "./survey/survey";

const PUBLISH_PATIENCE_MS = 60_000;

type Recovery = Operation<StoredRecovery>;

/** `at` is null once the count is complete. */
interface Counted {
  at: CountCursor["at"] | null;
  counted?: Counts;
  done?: number;
  /** The keys of new items that have to be put in among the waiting deliveries. */
  displacing?: string[];
}

export async function countRecovery(
  tx: QueueTx,
  recovery: Recovery,
  cursor: CountCursor,
): Promise<CountStep<CountCursor, WorkCursor>> {
  const endpoint = await readEndpoint(tx, endpointIdOf(recovery));
  if (isCalledOff(recovery, endpoint)) return { next: "canceled" };
  const { beginning } = cursor;
  const { at, displacing = [], ...achieved } = await countStage(tx, recovery, endpoint, cursor);
  const lowestKey = lowestOf(cursor.lowestKey, displacing);
  if (at)
    return { next: at.stage === "publishes" ? "wait" : "step", cursor: { beginning, lowestKey, at }, ...achieved };

  const counts = withEveryCount(addCounts(recovery.counts, achieved.counted));
  await completeAudit(tx, { action: "recovery.started", endpointId: endpoint.id, targetId: recovery.id }, { counts });
  if (!sendsAny(recovery, achieved.counted)) return { next: "done", ...achieved };
  const order = beginning.places && lowestKey !== null ? { lowestKey, place: beginning.places.end } : null;
  return { next: "work", cursor: { pass: order ? "move" : "queue", after: null, order }, ...achieved };
}

function sendsAny({ input, counts }: Recovery, more: Counts = {}): boolean {
  return input.include.some((kind) => counts[kind] || more[kind]);
}

async function countStage(
  tx: QueueTx,
  recovery: Recovery,
  endpoint: StoredEndpoint,
  { beginning, at }: CountCursor,
): Promise<Counted> {
  switch (at.stage) {
    case "publishes": {
      const open = (await findOpenPublishes(tx)).filter((id) => at.open?.includes(id) ?? true);
      if (open.length > 0 && at.open && databaseNow() - idTime(recovery.id).getTime() > PUBLISH_PATIENCE_MS) {
        throw new OperatorError(
          `Recovery ${recovery.id} is waiting for a transaction that has been writing to the events for over a minute. ` +
            `End it (its virtualtransaction in pg_locks is ${open.join(" or ")}), or cancel the recovery.`,
        );
      }
      if (open.length > 0) return { at: { ...at, open } };
      const [position] = sourcesOf({ ...recovery.input, endpoint });
      return { at: position ? { stage: "survey", position } : null };
    }
    case "survey":
      return countSurveyPage(tx, recovery, endpoint, beginning, at.position);
    case "line": {
      const { rows, last } = await readLineBackwards(tx, {
        endpointId: endpoint.id,
        above: endpoint.cutoffSeq,
        upTo: at.upTo,
      });
      const { items, earliest, displacing } = lineItems(rows, at.earliest);
      await addItems(tx, recovery.id, items);
      return { at: last && { ...at, upTo: last.seq - 1, earliest }, displacing };
    }
  }
}

async function countSurveyPage(
  tx: QueueTx,
  recovery: Recovery,
  endpoint: StoredEndpoint,
  { version, lastSeq, openEnded, wasPaused, places }: Beginning,
  position: SurveyPosition,
): Promise<Counted> {
  const [revision] = await readRevisions(tx, { where: { endpointId: endpoint.id, version } });
  const { eventTypes, filter } = revision ?? endpoint;
  const until = openEnded ? Number.POSITIVE_INFINITY : recovery.input.until;
  const survey: Survey = { ...recovery.input, until, lastSeq, endpoint: { ...endpoint, version, eventTypes, filter } };
  const { found, next, mayRepeat } = await surveyPage(tx, survey, position);

  const outdated = wasPaused ? await bringForwardOutdated(tx, endpoint, found) : { ids: new Set<string>(), done: 0 };
  if (!places && position.source === "pending" && next?.source !== "pending") await unblockLane(tx, endpoint.id);
  const { done } = outdated;
  const items = found
    .map(itemOf)
    .filter(({ action, targetId }) => (action !== "none" || mayRepeat) && !outdated.ids.has(targetId));
  const repeated = await addItems(tx, recovery.id, items);

  const counted: Counts = {};
  for (const { kind, eventId } of found) if (!repeated.has(eventId)) counted[kind] = (counted[kind] ?? 0) + 1;
  const displacing = items.filter(({ action }) => action === "queue").map(({ key }) => key);
  if (next) return { at: { stage: "survey", position: next }, counted, done, displacing };
  const listsLine = places !== null && sendsAny(recovery, counted);
  return {
    at: listsLine ? { stage: "line", upTo: places.first - 1, earliest: null } : null,
    counted,
    done,
    displacing,
  };
}

/**
 * What waited through a pause is due, and would go out before any step reached it. So the lane is blocked while it is
 * surveyed, and what is in another format is brought forward at once, which gives it the present one.
 */
async function bringForwardOutdated(
  tx: QueueTx,
  { id, payloadFormat }: StoredEndpoint,
  found: Found[],
): Promise<{ ids: Set<string>; done: number }> {
  const ids = found.flatMap((one) =>
    one.kind === "pending" && one.payloadFormat !== payloadFormat ? one.deliveryId : [],
  );
  // A delete locks the endpoint and then its deliveries, so this must too.
  if (ids.length > 0) await pinEndpoint(tx, id);
  return { ids: new Set(ids), done: await makeDue(tx, id, ids, true) };
}

function itemOf(found: Found): RecoveryItem {
  const { kind, eventId } = found;
  if (kind === "pending")
    return { key: itemKey(eventId, found.deliveryId), action: "bring_forward", targetId: found.deliveryId };
  return {
    key: itemKey(eventId),
    action: kind === "excluded" || kind === "unavailable" ? "none" : "queue",
    targetId: eventId,
  };
}
