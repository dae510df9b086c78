import { expect, test } from "vitest";
import type { Backlog } from "@/lib/schemas/insights";
import { judge, type Spread } from "./verdict";

const EMPTY: Backlog = { count: 0, capped: false, overdueSeconds: null, unattendedSeconds: null };

function spread(active: number, failing: number, alike: number, working = active - failing): Spread {
  const commonest = failing > 0 ? { cause: "dns" as const, customers: alike } : null;
  return {
    active,
    failing,
    commonest,
    endpoints: { failing, working, degraded: 0 },
    names: ["a", "b", "c"].slice(0, failing),
  };
}

test.each([
  ["nobody is sent to", spread(0, 0, 0), "quiet"],
  ["nobody fails", spread(9, 0, 0), "clear"],
  ["one of many fails", spread(9, 1, 1), "isolated"],
  ["both of two fail, which may be chance", spread(2, 2, 2), "isolated"],
  ["half fail, each in its own way", spread(10, 5, 1), "isolated"],
  ["three of a thousand fail alike", spread(1_000, 3, 3), "isolated"],
  ["nearly all have one broken endpoint among good ones", spread(10, 9, 2, 20), "isolated"],
  ["half fail alike", spread(10, 5, 5), "widespread"],
  ["nearly all fail, in different ways", spread(10, 9, 2), "widespread"],
])("%s", (_, given, kind) => {
  expect(judge(given, EMPTY, 1).kind).toBe(kind);
});

test("with no working customer to compare with, it does not claim to be innocent", () => {
  expect(judge(spread(1, 1, 1), EMPTY, 1).title).toBe("Too few customers are active to tell");
});

test("failures are not called confined when most customers have one", () => {
  expect(judge(spread(7, 6, 2, 5), EMPTY, 1).title).toBe("Likely not us: customers are failing for different reasons");
});

test("work that no worker takes is ours, and a slow receiver's queue is not", () => {
  const slow = { ...EMPTY, count: 5, overdueSeconds: 600 };
  expect(judge(spread(9, 0, 0), slow, 1).kind).toBe("clear");
  expect(judge(spread(9, 0, 0), { ...slow, unattendedSeconds: 600 }, 0)).toEqual({
    kind: "behind",
    title: "It is us: sending is behind",
    evidence: [
      "A delivery has been due for 10 minutes and no worker has taken it.",
      "No worker is running: start one, or call the worker route.",
    ],
  });
});
