import type { Tx } from "@/lib/db/client";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { EventData } from "@/lib/domain/routing/event-data";
import { compileFilter, matchesType } from "@/lib/domain/routing/matching";
import { countUpToBytes, type EventSummary, readPayloadTexts } from "@/lib/history/recovery/events";
import type { WalkedPage } from "@/lib/history/recovery/page";

const PAYLOAD_BATCH_BYTES = 8 * 1024 * 1024;
/** What one step may read for filters. */
const STEP_BYTES = 4 * PAYLOAD_BATCH_BYTES;

/** Of an endpoint, or of one of its revisions. */
export type StoredSubscription = Pick<StoredEndpoint, "eventTypes" | "filter">;

/** `matchesType` for many events of few types. */
export function typeTest(patterns: readonly string[]): (type: string) => boolean {
  const known = new Map<string, boolean>();
  return (type) => known.get(type) ?? (known.set(type, matchesType(patterns, type)).get(type) as boolean);
}

/**
 * Returns a test of whether one of the subscriptions matches one of the events. A payload is read once, and only if a
 * filter needs it. An event with no payload cannot be ruled out by a filter, so it passes.
 */
export async function subscriptionTest(
  tx: Tx,
  events: readonly EventSummary[],
  subscriptions: readonly StoredSubscription[],
): Promise<(subscription: StoredSubscription, event: EventSummary) => boolean> {
  const tests = new Map(
    subscriptions.map((subscription) => [
      subscription,
      {
        takesType: typeTest(subscription.eventTypes),
        passes: subscription.filter === null ? null : compileFilter(subscription.filter),
        filteredOut: new Set<string>(),
      },
    ]),
  );
  const filtering = [...tests.values()].filter(({ passes }) => passes !== null);
  const needed = events.filter(({ type }) => filtering.some(({ takesType }) => takesType(type)));
  for (const ids of inBatches(needed)) {
    for (const { id, json } of await readPayloadTexts(tx, ids)) {
      const data = new EventData(Buffer.from(json));
      for (const { passes, filteredOut } of filtering) if (!passes?.(data)) filteredOut.add(id);
    }
  }
  return (subscription, { eventId, type }) => {
    const test = tests.get(subscription);
    return test?.takesType(type) === true && !test.filteredOut.has(eventId);
  };
}

/** Those of the events that the subscription matches. */
export async function subscribed<Event extends EventSummary>(
  tx: Tx,
  subscription: StoredSubscription,
  events: readonly Event[],
): Promise<Event[]> {
  const matches = await subscriptionTest(tx, events, [subscription]);
  return events.filter((event) => matches(subscription, event));
}

/** Cuts a page short if filters would have to read more payload than one step may. */
export async function affordable<Row extends { eventId: string }>(
  tx: Tx,
  page: WalkedPage<Row>,
  subscriptions: readonly StoredSubscription[],
): Promise<WalkedPage<Row>> {
  if (page.rows.length === 0 || subscriptions.every(({ filter }) => filter === null)) return page;
  const count = await countUpToBytes(
    tx,
    page.rows.map(({ eventId }) => eventId),
    STEP_BYTES,
  );
  return count < page.rows.length ? { rows: page.rows.slice(0, count), last: page.rows[count - 1] ?? null } : page;
}

function* inBatches(events: EventSummary[]): Generator<string[]> {
  let ids: string[] = [];
  let bytes = 0;
  for (const { eventId, size } of events) {
    ids.push(eventId);
    bytes += size ?? 0;
    if (bytes < PAYLOAD_BATCH_BYTES) continue;
    yield ids;
    ids = [];
    bytes = 0;
  }
  if (ids.length > 0) yield ids;
}
