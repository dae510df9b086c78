import type { Tx } from "@/lib/db/client";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { EventData } from "@/lib/domain/routing/event-data";
import { compileFilter, matchesType } from "@/lib/domain/routing/matching";

const PAYLOAD_BATCH_BYTES = 8 * 1024 * 1024;
const PAYLOAD_BATCH_EVENTS = 5_000;

/** Of an endpoint, or of one of its revisions. */
export type Subscription = Pick<StoredEndpoint, "eventTypes" | "filter">;

export interface StoredEvent {
  eventId: string;
  type: string;
  /** Of its payload, or null once that is gone. */
  size: number | null;
}

/** `matchesType` for many events of few types. */
export function typeTest(patterns: readonly string[]): (type: string) => boolean {
  const known = new Map<string, boolean>();
  return (type) => known.get(type) ?? (known.set(type, matchesType(patterns, type)).get(type) as boolean);
}

/**
 * Returns a test of whether one of the subscriptions matches one of the events. A payload is read once, and only if a
 * filter needs it. An event with no payload cannot be ruled out by a filter, so it passes.
 */
export async function judge(
  tx: Tx,
  events: readonly StoredEvent[],
  subscriptions: readonly Subscription[],
): Promise<(subscription: Subscription, event: StoredEvent) => boolean> {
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
    const rows = await tx.$queryRaw<{ id: string; json: string }[]>`
      SELECT id, convert_from(data, 'UTF8') AS json FROM event WHERE id = ANY(${ids}) AND data IS NOT NULL`;
    for (const { id, json } of rows) {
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
export async function subscribed<Event extends StoredEvent>(
  tx: Tx,
  subscription: Subscription,
  events: readonly Event[],
): Promise<Event[]> {
  const matches = await judge(tx, events, [subscription]);
  return events.filter((event) => matches(subscription, event));
}

function* inBatches(events: StoredEvent[]): Generator<string[]> {
  let ids: string[] = [];
  let bytes = 0;
  for (const { eventId, size } of events) {
    ids.push(eventId);
    bytes += size ?? 0;
    if (bytes < PAYLOAD_BATCH_BYTES && ids.length < PAYLOAD_BATCH_EVENTS) continue;
    yield ids;
    ids = [];
    bytes = 0;
  }
  if (ids.length > 0) yield ids;
}
