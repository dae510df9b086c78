import { expect, test } from "vitest";
import { type Arrival, check, type Evidence, type StoredDelivery } from "./checker";

const refused: Arrival = { eventId: "evt", deliveryId: "del", n: 7, attempt: 1, at: 101, status: 503 };
const taken: Arrival = { ...refused, attempt: 2, at: 201, status: 200 };
const first = { at: 100, statusCode: 503 };
const second = { at: 200, statusCode: 200 };
const delivery: StoredDelivery = {
  id: "del",
  eventId: "evt",
  status: "succeeded",
  attempts: [first, second],
  seenAs: "succeeded",
};
const sound: Evidence = {
  owed: new Map([["evt", 7]]),
  arrivals: [refused, taken],
  deliveries: [delivery],
  windows: [],
  allowance: 2,
};
const stored = (change: Partial<StoredDelivery>) => ({ deliveries: [{ ...delivery, seenAs: undefined, ...change }] });
const withRepeat = { arrivals: [refused, { ...taken, at: 150 }, taken] };

test("passes a delivery that succeeded on its retry", () => {
  expect(check(sound)).toEqual({ violations: [], excusedRepeats: 0 });
});

test("excuses a repeat of a request that arrived during a fault", () => {
  const verdict = check({ ...sound, ...withRepeat, windows: [{ from: 140, to: 160 }] });
  expect(verdict).toEqual({ violations: [], excusedRepeats: 1 });
});

test.each<[string, string, Partial<Evidence>]>([
  ["lost", "an accepted event with no delivery", { deliveries: [], arrivals: [] }],
  ["lost", "a success that no receiver gave", { arrivals: [refused] }],
  ["lost", "a failure with attempts left", { arrivals: [refused], ...stored({ status: "failed", attempts: [first] }) }],
  ["stuck", "a delivery still queued", { arrivals: [refused], ...stored({ status: "pending", attempts: [first] }) }],
  ["changed", "a final status that changed", stored({ seenAs: "failed" })],
  ["misrecorded", "a success stored as a failure", stored({ status: "failed" })],
  ["repeated", "a repeat with no fault", withRepeat],
  ["repeated", "a repeat outside the fault's time", { ...withRepeat, windows: [{ from: 160, to: 300 }] }],
  [
    "repeated",
    "an event delivered again under another id",
    {
      arrivals: [refused, taken].flatMap((a) => [a, { ...a, deliveryId: "2" }]),
      deliveries: [delivery, { ...delivery, id: "2" }],
    },
  ],
  ["invented", "another event's data", { arrivals: [refused, { ...taken, n: 8 }] }],
  ["invented", "an event that got no 202", { owed: new Map() }],
])("reports %s for %s", (kind, _, change) => {
  const kinds = check({ ...sound, ...change }).violations.map((violation) => violation.kind);
  expect(new Set(kinds)).toEqual(new Set([kind]));
});
