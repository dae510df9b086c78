import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { stillOwed } from "@/lib/history/recovery/owed";
import { stillWaiting } from "@/lib/history/recovery/waiting";
import { hasCutOffDeliveries } from "@/lib/queue/changes/cutoff";
import { enqueueAgain } from "@/lib/queue/changes/enqueue";
import { makeDue } from "@/lib/queue/changes/make-due";
import { moveToPlaces } from "@/lib/queue/changes/reorder";
import type { QueueTx } from "@/lib/queue/transaction";
import { pinEndpoint } from "../endpoints/find";
import { readItems } from "../operations/items";
import type { Operation, WorkStep } from "../operations/kind";
import { givePlaces } from "./line";
import {
  endpointIdOf,
  eventIdOf,
  isCalledOff,
  type RecoveryItem,
  type StoredRecovery,
  type WorkCursor,
} from "./stored";
import { affordable, subscribed } from "./subscription";

/** The items in one step of each pass. */
const STEP_SIZE = { move: 2_000, queue: 1_000 };

/** It waits for the deliveries under the endpoint's cutoff to end, as it is to follow them with new ones. */
export async function workOnRecovery(
  tx: QueueTx,
  recovery: Operation<StoredRecovery>,
  cursor: WorkCursor,
): Promise<WorkStep<WorkCursor>> {
  const endpoint = await pinEndpoint(tx, endpointIdOf(recovery));
  if (!endpoint || isCalledOff(recovery, endpoint)) return { next: "canceled" };
  if (endpoint.state === "paused" || (await hasCutOffDeliveries(tx, endpoint))) return { next: "wait", cursor };

  const walk = { after: cursor.after, count: STEP_SIZE[cursor.pass], backwards: cursor.pass === "move" };
  const items = await readItems<RecoveryItem["action"]>(tx, recovery.id, walk);
  return cursor.pass === "move" ? makeRoom(tx, items, cursor) : queueItems(tx, endpoint, items, cursor);
}

async function makeRoom(tx: QueueTx, items: RecoveryItem[], cursor: WorkCursor): Promise<WorkStep<WorkCursor>> {
  const { places, order } = givePlaces(items, cursor);
  await moveToPlaces(tx, places);
  const after = items[STEP_SIZE.move - 1]?.key;
  const goesOn = after !== undefined && order !== null && after > order.lowestKey;
  return { next: "step", cursor: goesOn ? { pass: "move", after, order } : { pass: "queue", after: null, order } };
}

async function queueItems(
  tx: QueueTx,
  endpoint: StoredEndpoint,
  items: RecoveryItem[],
  cursor: WorkCursor,
): Promise<WorkStep<WorkCursor>> {
  const withEvents = items.map((item) => ({ ...item, eventId: eventIdOf(item) }));
  const { rows, last } = await affordable(tx, { rows: withEvents, last: withEvents[STEP_SIZE.queue - 1] ?? null }, [
    endpoint,
  ]);
  const { places, order } = givePlaces(rows, cursor);
  const targets = (action: RecoveryItem["action"]): string[] =>
    rows.filter((item) => item.action === action).map(({ targetId }) => targetId);
  const done =
    (await queueEvents(tx, endpoint, targets("queue"), places)) +
    (await bringForward(tx, endpoint, targets("bring_forward")));
  return last ? { next: "step", cursor: { pass: "queue", after: last.key, order }, done } : { next: "done", done };
}

/** Checks each event again: since it was counted it may have been replayed, canceled or unsubscribed from. */
async function queueEvents(
  tx: QueueTx,
  endpoint: StoredEndpoint,
  eventIds: string[],
  places: Record<string, number>,
): Promise<number> {
  if (eventIds.length === 0) return 0;
  const { id: endpointId, payloadFormat } = endpoint;
  const owed = await subscribed(tx, endpoint, await stillOwed(tx, endpoint, eventIds));
  const created = await enqueueAgain(
    tx,
    owed.map(({ eventId, replayOf }) => ({
      eventId,
      endpointId,
      keepsFormat: false,
      replayOf,
      payloadFormat,
      background: true,
      seq: places[eventId],
    })),
  );
  return created.filter(Boolean).length;
}

async function bringForward(tx: QueueTx, endpoint: StoredEndpoint, deliveryIds: string[]): Promise<number> {
  if (deliveryIds.length === 0) return 0;
  const wanted = await subscribed(tx, endpoint, await stillWaiting(tx, deliveryIds));
  return makeDue(
    tx,
    endpoint.id,
    wanted.map(({ deliveryId }) => deliveryId),
    true,
  );
}
