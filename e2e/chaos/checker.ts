/** A request as its receiver saw it. `status` is null if the receiver hung up. */
export interface Arrival {
  eventId: string;
  deliveryId: string;
  n: number;
  attempt: number;
  at: number;
  /** How long the receiver kept it waiting for the reply. */
  heldMs: number;
  status: number | null;
}

export interface StoredDelivery {
  id: string;
  eventId: string;
  status: string;
  attempts: { at: number; statusCode: number | null; cause: string | null }[];
  /** The final status that it was first seen with during the run, if it was. */
  seenAs: string | undefined;
}

export interface Window {
  from: number;
  to: number;
}

/** All that is known about one endpoint once the run is over. */
export interface Evidence {
  /** The number of each accepted event that it subscribes to, by the event's id. */
  owed: Map<string, number>;
  /** Those of the owed events that passed it by while it was paused. */
  missed: Set<string>;
  arrivals: Arrival[];
  deliveries: StoredDelivery[];
  /** When each cancel that succeeded returned, by the delivery's id. */
  cancels: Map<string, number>;
  /** When each erasure returned, by the event's id. */
  erasures: Map<string, number>;
  /** When a fault may have kept results from being recorded. */
  windows: Window[];
  /** When its sender or its receiver was not running, so that a request which had started could not arrive. */
  standstills: Window[];
  /** When Hookwell disabled it. */
  disabledAt: number[];
  allowance: number;
  autoDisableAfter: number;
}

export interface Violation {
  kind: "lost" | "stuck" | "changed" | "repeated" | "invented" | "misrecorded" | "unwanted" | "disabled" | "process";
  detail: string;
}

export interface Verdict {
  violations: Violation[];
  /** Requests that were sent again because a fault kept their result from being recorded. */
  excusedRepeats: number;
}

/** How long after a cancel or an erasure a request may still start. */
const GRACE_MS = 1_000;

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/** The time from `from` to `to` that no standstill covers. */
function runningMs({ from, to }: Window, standstills: Window[]): number {
  let running = 0;
  let reached = from;
  for (const standstill of standstills.toSorted((a, b) => a.from - b.from)) {
    running += Math.max(0, Math.min(standstill.from, to) - reached);
    reached = Math.max(reached, standstill.to);
  }
  return running + Math.max(0, to - reached);
}

function sentAfterWithdrawal({ arrivals, cancels, erasures, standstills }: Evidence): Violation[] {
  return arrivals.flatMap(({ eventId, deliveryId, attempt, at }) =>
    Object.entries({ cancel: cancels.get(deliveryId), erasure: erasures.get(eventId) }).flatMap(([call, from]) => {
      if (from === undefined || runningMs({ from, to: at }, standstills) <= GRACE_MS) return [];
      const detail = `attempt ${attempt} of ${deliveryId} arrived ${at - from} ms after its ${call}`;
      return { kind: "unwanted", detail };
    }),
  );
}

/** An endpoint is healthy until its receiver has refused every attempt of enough deliveries, and taken nothing since. */
function disabledWhileHealthy({ arrivals, disabledAt, allowance, autoDisableAfter }: Evidence): Violation[] {
  return disabledAt.flatMap((time) => {
    const before = arrivals.filter(({ at }) => at <= time);
    const refused = before.slice(before.findLastIndex(({ status }) => status === 200) + 1);
    const spent = [...groupBy(refused, ({ deliveryId }) => deliveryId).values()].filter(
      (requests) => requests.length >= allowance,
    );
    if (spent.length >= autoDisableAfter) return [];
    const detail = `disabled at ${new Date(time).toISOString()}, with ${spent.length} deliveries refused in a row`;
    return { kind: "disabled", detail };
  });
}

/** Compares what was accepted, what the receiver got and what the history says. */
export function check(evidence: Evidence): Verdict {
  const { owed, missed, arrivals, deliveries, cancels, erasures, windows, allowance } = evidence;
  const violations = [...sentAfterWithdrawal(evidence), ...disabledWhileHealthy(evidence)];
  const report = (kind: Violation["kind"], detail: string): void => void violations.push({ kind, detail });

  const byEvent = groupBy(deliveries, (delivery) => delivery.eventId);
  for (const eventId of owed.keys()) {
    const beyondRecovery = missed.has(eventId) && erasures.has(eventId);
    if (!byEvent.has(eventId) && !beyondRecovery) report("lost", `${eventId} has no delivery`);
  }
  for (const [eventId, ofEvent] of byEvent) {
    if (!owed.has(eventId)) report("invented", `${eventId} has a delivery but was not accepted for this endpoint`);
    // A recovery may follow a failed delivery with another, and that is the only cause for two.
    const earlier = ofEvent.toSorted((a, b) => (a.id < b.id ? -1 : 1)).slice(0, -1);
    for (const { id, status } of earlier) {
      if (status !== "failed") report("repeated", `${eventId} was queued again after ${id}, which is ${status}`);
    }
  }
  for (const { eventId, n } of arrivals) {
    if (owed.get(eventId) !== n) report("invented", `${eventId} arrived with the number ${n}`);
  }

  const byDelivery = groupBy(arrivals, (arrival) => arrival.deliveryId);
  const unrecorded = new Set(arrivals);
  for (const { id, eventId, status, attempts, seenAs } of deliveries) {
    if (seenAs && seenAs !== status) report("changed", `${id} was ${seenAs} and is ${status}`);
    const succeeded = attempts.at(-1)?.statusCode === 200;
    const spent = attempts.filter(({ cause }) => cause !== "sender_error").length;
    // An erasure lets an attempt in flight end, so the delivery may also succeed or fail as any other.
    const withdrawn = !succeeded && (cancels.has(id) || (erasures.has(eventId) && status === "canceled"));
    const due = withdrawn ? "canceled" : succeeded ? "succeeded" : "failed";
    if (status === "pending") report("stuck", `${id} never finished`);
    else if (due === "failed" && spent < allowance) report("lost", `${id} is ${status} with attempts left`);
    else if (status !== due) report("misrecorded", `${id} should not be ${status}`);
    else if (succeeded && cancels.has(id)) report("misrecorded", `${id} succeeded, and so did its cancel`);

    for (const [i, { at, statusCode }] of attempts.entries()) {
      const arrival = byDelivery.get(id)?.find((arrival) => arrival.attempt === i + 1 && arrival.at >= at);
      if (arrival?.status === statusCode) unrecorded.delete(arrival);
      else if (statusCode !== null) {
        report(
          statusCode === 200 ? "lost" : "misrecorded",
          `no receiver gave attempt ${i + 1} of ${id} a ${statusCode}`,
        );
      }
    }
  }

  // Every request whose result is not in the history led to a repeat, or is one.
  let excusedRepeats = 0;
  for (const { deliveryId, attempt, at, heldMs } of unrecorded) {
    if (windows.some(({ from, to }) => from <= at + heldMs && at <= to)) excusedRepeats++;
    else report("repeated", `attempt ${attempt} of ${deliveryId} at ${new Date(at).toISOString()} went unrecorded`);
  }
  return { violations, excusedRepeats };
}
