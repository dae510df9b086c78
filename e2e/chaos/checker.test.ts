import { expect, test } from "vitest";
import { type Arrival, check, type Evidence, type StoredDelivery } from "./checker";

const refused: Arrival = { eventId: "evt", deliveryId: "del", n: 7, attempt: 1, at: 101, heldMs: 0, status: 503 };
const taken: Arrival = { ...refused, attempt: 2, at: 201, status: 200 };
const first = { at: 100, statusCode: 503, cause: "gateway_error" };
const second = { at: 200, statusCode: 200, cause: null };
const delivery: StoredDelivery = {
  id: "del",
  eventId: "evt",
  status: "succeeded",
  attempts: [first, second],
  seenAs: "succeeded",
};
const sound: Evidence = {
  owed: new Map([["evt", 7]]),
  missed: new Set(),
  arrivals: [refused, taken],
  deliveries: [delivery],
  cancels: new Map(),
  erasures: new Map(),
  windows: [],
  standstills: [],
  disabledAt: [],
  allowance: 2,
  autoDisableAfter: 1,
};
const stored = (change: Partial<StoredDelivery>) => ({ deliveries: [{ ...delivery, seenAs: undefined, ...change }] });
const withRepeat = { arrivals: [refused, { ...taken, at: 150 }, taken] };
const canceled = { arrivals: [refused], ...stored({ status: "canceled", attempts: [first] }) };
const cancels = new Map([["del", 150]]);
const erasures = new Map([["evt", 150]]);
const neverQueued = { deliveries: [], arrivals: [] };
const missed = new Set(["evt"]);
const takenAt = (at: number) => ({ arrivals: [refused, { ...taken, at }] });
const refusedTwice = [refused, { ...taken, status: 503 }];
const exhausted = { arrivals: refusedTwice, ...stored({ status: "failed", attempts: [first, { ...first, at: 200 }] }) };

/** The delivery as given, and then one that a recovery queued and that failed. */
function thenRecovered({ arrivals, deliveries }: Pick<Evidence, "arrivals" | "deliveries">): Partial<Evidence> {
  return {
    arrivals: [...arrivals, ...refusedTwice.map((arrival) => ({ ...arrival, deliveryId: "del2" }))],
    deliveries: [{ ...exhausted.deliveries[0], id: "del2" }, ...deliveries],
  };
}

test("passes a delivery that succeeded on its retry", () => {
  expect(check(sound)).toEqual({ violations: [], excusedRepeats: 0 });
});

test("excuses a repeat of a request that arrived during a fault", () => {
  const verdict = check({ ...sound, ...withRepeat, windows: [{ from: 140, to: 160 }] });
  expect(verdict).toEqual({ violations: [], excusedRepeats: 1 });
});

test.each<[string, Partial<Evidence>]>([
  ["a canceled delivery", { ...canceled, cancels }],
  ["a delivery that an erasure canceled", { ...canceled, erasures }],
  ["a success within a second of an erasure", { ...takenAt(1_150), erasures }],
  ["a last attempt that was in flight at an erasure", { ...exhausted, erasures }],
  ["a request that a freeze held up", { ...takenAt(3_150), erasures, standstills: [{ from: 500, to: 2_500 }] }],
  ["a missed event that was erased before its recovery", { ...neverQueued, missed, erasures }],
  [
    "a repeat of a request that was still unanswered at a fault",
    { arrivals: [refused, { ...taken, at: 150, heldMs: 10 }, taken], windows: [{ from: 160, to: 300 }] },
  ],
  ["a failed delivery that was recovered", thenRecovered(exhausted)],
  ["a failure after an extra attempt", { ...exhausted, allowance: 1 }],
  ["an endpoint disabled once enough was refused", { ...exhausted, disabledAt: [300] }],
])("passes %s", (_, change) => {
  expect(check({ ...sound, ...change }).violations).toEqual([]);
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
  ["lost", "a canceled delivery that nobody withdrew", canceled],
  ["lost", "a delivery canceled with another's cancel", { ...canceled, cancels: new Map([["del2", 150]]) }],
  ["lost", "an erased event that was never queued", { ...neverQueued, erasures }],
  ["lost", "a missed event that was never recovered", { ...neverQueued, missed }],
  [
    "lost",
    "an erased event's early failure",
    { ...canceled, ...stored({ status: "failed", attempts: [first] }), erasures },
  ],
  [
    "lost",
    "allowance spent on the sender's own error",
    {
      ...canceled,
      ...stored({ status: "failed", attempts: [first, { at: 200, statusCode: null, cause: "sender_error" }] }),
    },
  ],
  ["misrecorded", "a success after a cancel", { cancels }],
  ["misrecorded", "a failure after a cancel", { ...exhausted, cancels }],
  ["misrecorded", "a success that an erasure stored as canceled", { ...stored({ status: "canceled" }), erasures }],
  ["repeated", "a canceled delivery that was recovered", { ...thenRecovered(canceled), cancels }],
  ["repeated", "an attempt in flight that an erasure dropped", { ...canceled, ...takenAt(201), erasures }],
  ["unwanted", "a request over a second after an erasure", { ...takenAt(1_151), erasures }],
  [
    "unwanted",
    "a request over a second after a cancel, even in a fault's time",
    { ...canceled, ...takenAt(1_151), cancels, windows: [{ from: 0, to: 2_000 }] },
  ],
  [
    "unwanted",
    "a request later than its standstills explain",
    {
      ...takenAt(3_151),
      erasures,
      standstills: [
        { from: 1_000, to: 2_500 },
        { from: 500, to: 2_000 },
        { from: 0, to: 150 },
        { from: 3_151, to: 9_000 },
      ],
    },
  ],
  ["disabled", "an endpoint that had just taken a request", { disabledAt: [300] }],
  ["disabled", "an endpoint with attempts left", { ...exhausted, disabledAt: [150] }],
  ["disabled", "an endpoint with too few failures", { ...exhausted, disabledAt: [300], autoDisableAfter: 2 }],
])("reports %s for %s", (kind, _, change) => {
  const kinds = check({ ...sound, ...change }).violations.map((violation) => violation.kind);
  expect(new Set(kinds)).toEqual(new Set([kind]));
});
