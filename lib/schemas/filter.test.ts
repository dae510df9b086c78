import fc from "fast-check";
import { expect, test } from "vitest";
import { EventData } from "@/lib/domain/routing/event-data";
import { compileFilter } from "@/lib/domain/routing/matching";
import { filterSchema, toFilterJson } from "./filter";

const dataOf = (value: unknown) => new EventData(Buffer.from(JSON.stringify(value)));

const nested = (levels: number): object => (levels === 0 ? { a: 1 } : { $and: [nested(levels - 1)] });

test.each([
  {},
  { a: 1, "b.c": { $ne: null, $exists: true } },
  { b: { c: 2 } },
  { $or: [{ a: { $in: [1, { b: 2 }] } }, { a: { $gt: "x", $lte: 5 } }] },
  nested(7),
  { constructor: null, a: { $lt: { $numberDecimal: "1e400" } } },
])("accepts %j, which the matcher can run", (filter) => {
  expect(compileFilter(toFilterJson(filterSchema.parse(filter)))(dataOf({ a: 1, b: { c: 2 } }))).toBe(true);
});

test.each([
  [[], "query object"],
  ["a = 1", "query object"],
  [{ a: { $regex: "." } }, "$regex"],
  [{ $or: [{ $where: "true" }] }, "$where"],
  [{ a: { $gt: 1, b: 2 } }, "uses b"],
  [{ a: { b: { $gt: 1 } } }, "with dots"],
  [{ a: { $in: [{ $ne: 1 }] } }, "inside a value"],
  [{ a: { $in: 1 } }, "a list"],
  [{ a: { $gt: null } }, "number or a string"],
  [{ a: { $exists: 1 } }, "true or false"],
  [{ a: { $or: [{ b: 1 }] } }, "whole queries"],
  [{ $and: [] }, "one or more"],
  [{ "\0": 1 }, "NUL"],
  [JSON.parse('{"a":1e999}'), "past 2^53"],
  [JSON.parse('{"account":{"$in":[1,9007199254740993]}}'), "may have lost digits"],
  [{ a: { $numberDecimal: "1,2" } }, "a JSON number in quotes"],
  [{ a: { $numberDecimal: 1 } }, "a JSON number in quotes"],
  [{ a: { $numberDecimal: "1", $gt: 0 } }, "uses $numberDecimal"],
  [{ $numberDecimal: "1" }, "query object"],
  [{ a: { $numberDecimal: "9".repeat(20_000) } }, "at most 16384"],
  [{ a: 1n }, "JSON"],
  [JSON.parse('{"__proto__":1}'), "__proto__"],
  [nested(8), "16 levels"],
  [{ a: "x".repeat(20_000) }, "at most 16384"],
])("refuses filter %#, saying why", (filter, words) => {
  expect(filterSchema.safeParse(filter).error?.issues[0]?.message).toContain(words);
});

test("no accepted filter can make a publish throw, whatever the data", () => {
  const name = fc.constantFrom(
    ..."a a.a a.0 . constructor toJSON length a.constructor.name $eq $ne $in $nin $gt $exists $and $or".split(" "),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, 1, "a"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(name, tie("value"), { maxKeys: 2, noNullPrototype: true }),
    ),
  }));
  const filter = fc.dictionary(name, value, { minKeys: 1, maxKeys: 2, noNullPrototype: true });
  const property = fc.property(filter, value, (given, data) => {
    fc.pre(filterSchema.safeParse(given).success);
    expect(typeof compileFilter(toFilterJson(given))(dataOf(data))).toBe("boolean");
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});
