/** A request as its receiver saw it. `status` is null if the receiver hung up. */
export interface Arrival {
  eventId: string;
  deliveryId: string;
  n: number;
  attempt: number;
  at: number;
  status: number | null;
}

export interface StoredDelivery {
  id: string;
  eventId: string;
  status: string;
  attempts: { at: number; statusCode: number | null }[];
  /** The final status that it was first seen with during the run, if it was. */
  seenAs: string | undefined;
}

/** A time in which a fault may have kept results from being recorded. */
export interface Window {
  from: number;
  to: number;
}

/** All that is known about one endpoint once the run is over. */
export interface Evidence {
  /** The number of each accepted event that it subscribes to, by the event's id. */
  owed: Map<string, number>;
  arrivals: Arrival[];
  deliveries: StoredDelivery[];
  windows: Window[];
  allowance: number;
}

export interface Violation {
  kind: "lost" | "stuck" | "changed" | "repeated" | "invented" | "misrecorded" | "process";
  detail: string;
}

export interface Verdict {
  violations: Violation[];
  /** Requests that were sent again because a fault kept their result from being recorded. */
  excusedRepeats: number;
}

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/** Compares what was accepted, what the receiver got and what the history says. */
export function check({ owed, arrivals, deliveries, windows, allowance }: Evidence): Verdict {
  const violations: Violation[] = [];
  const report = (kind: Violation["kind"], detail: string): void => void violations.push({ kind, detail });

  const byEvent = groupBy(deliveries, (delivery) => delivery.eventId);
  for (const eventId of owed.keys()) if (!byEvent.has(eventId)) report("lost", `${eventId} has no delivery`);
  for (const [eventId, ofEvent] of byEvent) {
    if (!owed.has(eventId)) report("invented", `${eventId} has a delivery but was not accepted for this endpoint`);
    // A recovery may follow a failed delivery with another, and that is the only cause for two.
    if (ofEvent.filter(({ status }) => status !== "failed").length > 1)
      report("repeated", `${eventId} was queued twice`);
  }
  for (const { eventId, n } of arrivals) {
    if (owed.get(eventId) !== n) report("invented", `${eventId} arrived with the number ${n}`);
  }

  const byDelivery = groupBy(arrivals, (arrival) => arrival.deliveryId);
  const unrecorded = new Set(arrivals);
  for (const { id, status, attempts, seenAs } of deliveries) {
    if (seenAs && seenAs !== status) report("changed", `${id} was ${seenAs} and is ${status}`);
    const succeeded = attempts.at(-1)?.statusCode === 200;
    if (status === "pending") report("stuck", `${id} never finished`);
    else if (!succeeded && attempts.length < allowance) report("lost", `${id} is ${status} with attempts left`);
    else if (status !== (succeeded ? "succeeded" : "failed")) report("misrecorded", `${id} should not be ${status}`);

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
  for (const { deliveryId, attempt, at } of unrecorded) {
    if (windows.some(({ from, to }) => from <= at && at <= to)) excusedRepeats++;
    else report("repeated", `attempt ${attempt} of ${deliveryId} at ${new Date(at).toISOString()} went unrecorded`);
  }
  return { violations, excusedRepeats };
}
