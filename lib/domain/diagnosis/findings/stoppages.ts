import { counted, utcMinute } from "@/lib/domain/wording";
import type { Finding } from "@/lib/schemas/diagnosis";
import { countedUpToLimit, finding } from "./finding";

export interface DisabledFacts {
  automatic: boolean;
  by: string;
  at: Date;
  consecutiveFailures: number;
  /** Events of its types that were published since. */
  missed: number;
  hasFilter: boolean;
}

export function endpointDisabled(facts: DisabledFacts, now: Date): Finding {
  const { automatic, by, at, consecutiveFailures, missed, hasFilter } = facts;
  const failures = `${counted(consecutiveFailures, "delivery", "deliveries")} in a row had failed`;
  const events = countedUpToLimit(missed, "event");
  return finding({
    cause: "endpoint_disabled",
    title: automatic ? "The endpoint was disabled automatically" : "The endpoint is disabled",
    evidence: [
      automatic
        ? `Hookwell disabled it on ${utcMinute(at)}, after ${consecutiveFailures > 0 ? failures : "days of nothing but failures"}.`
        : `It was disabled by ${by} on ${utcMinute(at)}.`,
      missed === 0
        ? "It has missed no events since."
        : `It has missed ${events} since${hasFilter ? ", counting those that its filter would leave out" : ""}.`,
    ],
    fix: `${automatic ? "Mend the receiver and ping it. Then enable" : "Enable"} the endpoint, and recover what it missed.`,
    count: missed,
    first: at,
    last: now,
  });
}

/** The first unfinished delivery of an ordered endpoint. */
export interface QueueHead {
  id: string;
  eventType: string;
  attemptCount: number;
  firstFailedAt: Date;
  dueAt: Date;
  behind: number;
}

export function blockedByOrder(head: QueueHead, now: Date): Finding | null {
  if (head.behind === 0) return null;
  return finding({
    cause: "blocked_by_order",
    title: "One failing delivery holds back the rest",
    evidence: [
      `The endpoint is ordered, and ${head.id} (${head.eventType}) has not got through in ${counted(head.attemptCount, "attempt")}.`,
      `It holds back ${countedUpToLimit(head.behind, "delivery", "deliveries")}. Its next attempt is due ${utcMinute(head.dueAt)}.`,
    ],
    fix: "Mend what makes that delivery fail and retry it now, or cancel it to let the others through.",
    count: head.behind,
    sampleDeliveryId: head.id,
    first: head.firstFailedAt,
    last: now,
  });
}
