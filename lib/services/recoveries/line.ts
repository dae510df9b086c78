// On an ordered endpoint, a recovery puts its events in among the waiting deliveries, in the order of publication.
// Each gets a place: a sequence number from a run that the recovery set aside. The deliveries move first, from the back,
// and the events then fill the gaps. So the queue is in order after every step, wherever the recovery is stopped.
import type { InLine } from "@/lib/history/recovery/waiting";
import { itemKey, type RecoveryItem, type WorkCursor } from "./stored";

const SEQ_DIGITS = String(Number.MAX_SAFE_INTEGER).length;

export function lowestOf(lowest: string | null, keys: readonly string[]): string | null {
  return keys.reduce((least, key) => (least === null || key < least ? key : least), lowest);
}

/**
 * Makes items of a stretch of the line, given from the back. First deliveries are in line as they were published, even
 * where the clocks behind their ids disagree, so each sorts by the earliest event of those from it to the back.
 * A replay joined at the tail. It sorts by its own event, and so is `displacing`.
 */
export function lineItems(
  fromTheBack: readonly InLine[],
  earliestBehind: string | null,
): { items: RecoveryItem[]; earliest: string | null; displacing: string[] } {
  let earliest = earliestBehind;
  const displacing: string[] = [];
  const items = fromTheBack.map(({ deliveryId, eventId, replayed, seq }): RecoveryItem => {
    if (!replayed) earliest = lowestOf(earliest, [eventId]);
    const sortsAs = replayed ? eventId : (earliest ?? eventId);
    const key = itemKey(sortsAs, String(seq).padStart(SEQ_DIGITS, "0"));
    if (replayed) displacing.push(key);
    return { key, action: "move", targetId: deliveryId };
  });
  return { items, earliest, displacing };
}

/** Gives the next places to those of a page's items that need one: downwards in the first pass, upwards in the second. */
export function givePlaces(
  items: readonly RecoveryItem[],
  { pass, order }: WorkCursor,
): { places: Record<string, number>; order: WorkCursor["order"] } {
  const places: Record<string, number> = {};
  if (!order) return { places, order };
  let { place } = order;
  for (const { key, action, targetId } of items) {
    if (key < order.lowestKey || (action !== "move" && action !== "queue")) continue;
    const given = pass === "move" ? --place : place++;
    if (action === pass) places[targetId] = given;
  }
  return { places, order: { ...order, place } };
}
