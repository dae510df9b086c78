import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { EventData } from "@/lib/domain/routing/event-data";
import { compileFilter } from "@/lib/domain/routing/matching";
import { findMismatches } from "./mismatches";

const dataOf = (value: unknown) => new EventData(Buffer.from(JSON.stringify(value)));
const passes = (filter: unknown, data: EventData) => compileFilter(JSON.stringify(filter))(data);

test.each([
  [{ "customer.country": "DE" }, { customer: { country: "DE" } }, true],
  [{ total: { $gte: 10, $lt: 20 } }, { total: 20 }, false],
  [{ total: { $gte: 10, $lt: 20 } }, { total: [5, 25] }, true],
  [{ total: { $gt: 10 } }, { total: "99" }, false],
  [{ day: { $gt: "2026-01-31" } }, { day: "2026-02-01" }, true],
  [{ "items.sku": { $in: ["a"] } }, { items: [{ sku: "b" }, { sku: "a" }] }, true],
  [{ "items.0.sku": "a" }, { items: [{ sku: "b" }, { sku: "a" }] }, false],
  [{ "items.0": { $exists: true } }, { items: [] }, false],
  [{ "items.sku": null }, { items: [{ sku: "b" }, {}] }, true],
  [{ "items.sku": null }, { items: [] }, false],
  [{ "years.2026": 1 }, { years: { 2026: 1 } }, true],
  [{ "a.b": 1 }, { "a.b": 1 }, false],
  [{ $or: [{ a: 1 }, { b: { $exists: true } }] }, { b: null }, true],
  [{ a: { $ne: 1 } }, {}, true],
  [{ a: { $ne: 1 } }, { a: [1, 2] }, false],
  [{ a: { $nin: [1] } }, { a: 1 }, false],
  [{ a: { x: 1, y: 2 } }, { a: { y: 2, x: 1 } }, true],
  [{ a: { x: 1 } }, { a: { x: 1, y: 2 } }, false],
  [{ a: { x: null } }, { a: { y: 1 } }, false],
  [{ a: [1, 2] }, { a: [2, 1] }, false],
  [{ a: 5 }, { a: { $numberDecimal: "5" } }, false],
  [{ $gt: 1 }, 2, true],
  [{ a: 1 }, null, false],
  [{ a: 1 }, "text", false],
])("filter %j on %j: %s", (filter, data, expected) => {
  expect(passes(filter, dataOf(data))).toBe(expected);
});

test("a long number has no members, and is compared exactly within an object too", () => {
  const data = new EventData(Buffer.from('{"a":{"id":820982911946154508}}'));
  const filters = ['{"a":{"id":8209829119461545080e-1}}', '{"a":{"id":820982911946154509}}', '{"a.id.sign":1}'];
  expect(filters.map((filter) => compileFilter(filter)(data))).toEqual([true, false, false]);
});

function jsonWith(names: string[]): fc.Arbitrary<unknown> {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, 2, "1", "b"),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...names), tie("value"), { maxKeys: 3 }),
    ),
  }));
  return value.map((made) => JSON.parse(JSON.stringify(made)));
}

/** The rules for a path, at their plainest. What is missing is `undefined`. */
function reach(value: unknown, path: string[]): unknown[] {
  const [name, ...rest] = path;
  const fromItems = Array.isArray(value) && name !== "0" ? value.flatMap((item) => reach(item, path)) : null;
  if (name === undefined) return [value, ...(fromItems ?? [])];
  const members = new Map(typeof value === "object" ? Object.entries(value ?? {}) : []);
  return fromItems ?? reach(members.get(name), rest);
}

test("many filters on one event each get the answer that the plain rules give", () => {
  const names = ["a", "0", "length", "__proto__"];
  const value = jsonWith(names);
  const conditions = fc.array(fc.tuple(fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }), value));
  const data = fc.oneof(value, fc.array(value, { minLength: 20, maxLength: 25 }));
  const property = fc.property(data, conditions, (payload, asked) => {
    const shared = dataOf(payload);
    for (const [path, operand] of asked) {
      const found = reach(payload, path);
      const equal = found.some((one) => isDeepStrictEqual(one ?? null, operand));
      const answers = [{ $eq: operand }, { $nin: [operand] }, { $exists: true }, { $gt: 1 }, { $lte: "1" }];
      expect(answers.map((condition) => passes({ [path.join(".")]: condition }, shared))).toEqual([
        equal,
        !equal,
        found.some((one) => one !== undefined),
        found.includes(2),
        found.includes("1"),
      ]);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test("no JSON, as a filter or as data, can throw, which would fail the publish", () => {
  const value = jsonWith(
    "a a.0 . constructor a.constructor.caller toJSON toString hasOwnProperty __proto__ $eq $in $gt $or $where".split(
      " ",
    ),
  );
  const property = fc.property(value, value, (filter, data) => {
    expect(passes(filter, dataOf(data))).toBeTypeOf("boolean");
  });
  fc.assert(property, { seed: 5, numRuns: 3_000 });
});

test.each([
  [{ $or: [{ id: { $in: ["7", "8"] } }] }, { id: 9 }, ['id with the string "7"']],
  [{ price: { $gt: 10 } }, { price: "10.50" }, ["price with the number 10"]],
  [{ id: { $in: ["7", 7] } }, { id: 9 }, []],
  [{ id: "7" }, { id: [9, "9"] }, []],
  [{ id: "none", n: 1 }, { id: 9, n: "many" }, []],
])("filter %j on %j confuses %j", (filter, data, parts) => {
  const sentences = findMismatches(JSON.stringify(filter), dataOf(data));
  expect(sentences).toEqual(parts.map((part) => expect.stringContaining(part)));
});
