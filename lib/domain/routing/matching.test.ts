import fc from "fast-check";
import { expect, test } from "vitest";
import type { EndpointState } from "@/lib/schemas/endpoint-state";
import { EventData } from "./event-data";
import { matchesType, routeOutcome } from "./matching";

const dataOf = (value: unknown) => new EventData(Buffer.from(JSON.stringify(value)));

test("a pattern matches its own name, everything, or what starts with its prefix", () => {
  const names = fc.stringMatching(/^[abA.:/]{1,5}$/);
  const patterns = fc.oneof(names, fc.constant("*"), fc.stringMatching(/^[ab.]{1,2}[.:/]\*$/));
  let matched = 0;
  fc.assert(
    fc.property(fc.array(patterns, { minLength: 1, maxLength: 3 }), names, (list, type) => {
      const expected = list.some((p) => (p.endsWith("*") ? type.startsWith(p.slice(0, -1)) : p === type));
      if (expected && !list.includes("*")) matched++;
      expect(matchesType(list, type)).toBe(expected);
    }),
    { seed: 3, numRuns: 5_000 },
  );
  expect(matched).toBeGreaterThan(10);
});

test.each([
  ["invoice.paid", true],
  ["invoice.line.added", true],
  ["invoice", false],
  ["invoices.paid", false],
  ["Invoice.paid", false],
])("invoice.* and %s: %s", (type, expected) => {
  expect(matchesType(["invoice.*"], type)).toBe(expected);
});

test("an outcome is the first reason that applies", () => {
  const outcome = (eventTypes: string[], filter: object | null, state: EndpointState) =>
    routeOutcome({ eventTypes, filter: filter && JSON.stringify(filter), state }, "a", () => dataOf({ n: 1 }));
  expect(outcome(["b"], { n: 2 }, "paused")).toBe("not_subscribed");
  expect(outcome(["a"], { n: 2 }, "paused")).toBe("filtered_out");
  expect(outcome(["a"], { n: 1 }, "paused")).toBe("endpoint_disabled");
  expect(outcome(["a"], null, "enabled")).toBe("matched");
});
