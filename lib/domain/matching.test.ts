import fc from "fast-check";
import { expect, test } from "vitest";
import { EventData } from "./event-data";
import { compileFilter, matchesType, routeOutcome } from "./matching";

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

test.each([
  [{ "customer.country": "DE" }, { customer: { country: "DE" } }, true],
  [{ total: { $gte: 10, $lt: 20 } }, { total: 20 }, false],
  [{ total: { $gt: 10 } }, { total: "99" }, false],
  [{ "items.sku": { $in: ["a"] } }, { items: [{ sku: "b" }, { sku: "a" }] }, true],
  [{ $or: [{ a: 1 }, { b: { $exists: true } }] }, { b: null }, true],
  [{ a: { $ne: 1 } }, {}, true],
  [{ a: { $nin: [1] } }, { a: 1 }, false],
  [{ a: 1 }, null, false],
  [{ a: 1 }, "text", false],
])("filter %j on %j: %s", (filter, data, expected) => {
  expect(compileFilter(filter)(dataOf(data))).toBe(expected);
});

test("no data can make a filter throw, which would fail the publish", () => {
  const keys = fc.constantFrom(
    "a",
    "a.b",
    "a.0",
    "constructor",
    "toJSON",
    "toString",
    "valueOf",
    "length",
    "__proto__",
  );
  const values = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value")),
      fc.dictionary(keys, tie("value")),
    ),
  })).value;
  const scalar = fc.jsonValue({ maxDepth: 0 });
  const conditions = fc.oneof(
    scalar,
    fc.record({ $eq: scalar }),
    fc.record({ $ne: scalar }),
    fc.record({ $gt: fc.oneof(fc.nat(), fc.string()) }),
    fc.record({ $in: fc.array(scalar) }),
    fc.record({ $nin: fc.array(scalar) }),
    fc.record({ $exists: fc.boolean() }),
  );
  fc.assert(
    fc.property(fc.constantFrom("a", "a.b", "a.0", "a.length"), conditions, values, (path, condition, data) => {
      const [filter, parsed] = JSON.parse(JSON.stringify([{ [path]: condition }, data]));
      expect(compileFilter(filter)(dataOf(parsed))).toBeTypeOf("boolean");
    }),
    { seed: 5, numRuns: 3_000 },
  );
});

test("an outcome is the first reason that applies", () => {
  const outcome = (eventTypes: string[], filter: object | null, status: string) =>
    routeOutcome({ eventTypes, filter, status }, "a", () => dataOf({ n: 1 }));
  expect(outcome(["b"], { n: 2 }, "disabled")).toBe("not_subscribed");
  expect(outcome(["a"], { n: 2 }, "disabled")).toBe("filtered_out");
  expect(outcome(["a"], { n: 1 }, "disabled")).toBe("endpoint_disabled");
  expect(outcome(["a"], null, "enabled")).toBe("matched");
});
