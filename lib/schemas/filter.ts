import { z } from "zod";
import { hasRoundedNumber, isStorable, ROUNDED_NUMBER } from "./common";

export type Filter = Record<string, unknown>;

const MAX_DEPTH = 16;
const MAX_LENGTH = 16 * 1024;
const OPERATORS = "$eq $ne $in $nin $gt $gte $lt $lte $exists $and $or";
/** The matcher takes these for JavaScript's own, and would throw or misjudge. */
const RESERVED_NAMES = ["__proto__", "constructor", "toJSON"];

/** The first thing wrong with a part of a filter, if anything is. */
type Fault = string | undefined;

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function firstFault<Item>(items: Item[], check: (item: Item) => Fault): Fault {
  return items.map(check).find((fault) => fault !== undefined);
}

function structureFault(value: unknown, depth: number): Fault {
  if (typeof value === "string" && !isStorable(value)) return "must not contain a NUL character or a lone surrogate";
  if (typeof value !== "object" || value === null) return hasRoundedNumber(value) ? ROUNDED_NUMBER : undefined;
  if (depth > MAX_DEPTH) return `must be nested at most ${MAX_DEPTH} levels deep`;
  const reserved = RESERVED_NAMES.find((name) => Object.hasOwn(value, name));
  if (reserved) return `cannot test a field named ${reserved}`;
  return firstFault(Object.entries(value).flat(), (part) => structureFault(part, depth + 1));
}

function literalFault(value: unknown): Fault {
  if (typeof value !== "object" || value === null) return undefined;
  return firstFault(Object.entries(value), ([name, inner]) =>
    name.startsWith("$")
      ? `has ${name} inside a value; name a nested field with dots, as in {"a.b":{"$gt":1}}`
      : literalFault(inner),
  );
}

function comparisonFault([operator, operand]: [string, unknown]): Fault {
  switch (operator) {
    case "$eq":
    case "$ne":
      return literalFault(operand);
    case "$in":
    case "$nin":
      return Array.isArray(operand) ? literalFault(operand) : `needs a list after ${operator}`;
    case "$gt":
    case "$gte":
    case "$lt":
    case "$lte":
      return ["number", "string"].includes(typeof operand) ? undefined : `needs a number or a string after ${operator}`;
    case "$exists":
      return typeof operand === "boolean" ? undefined : "needs true or false after $exists";
    case "$and":
    case "$or":
      return `has ${operator} under a field; it joins whole queries, as in {"${operator}":[{"a":1},{"b":2}]}`;
    default:
      return `uses ${operator}, which is not one of ${OPERATORS}`;
  }
}

function queryFault(query: unknown): Fault {
  if (!isObject(query)) return 'must be a query object, such as {"amount":{"$gte":100}}';
  return firstFault(Object.entries(query), ([name, value]) => {
    if (name === "$and" || name === "$or") {
      return Array.isArray(value) && value.length > 0
        ? firstFault(value, queryFault)
        : `needs a list of one or more queries after ${name}`;
    }
    if (name.startsWith("$")) return comparisonFault([name, value]);
    const compares = isObject(value) && Object.keys(value).some((key) => key.startsWith("$"));
    return compares ? firstFault(Object.entries(value), comparisonFault) : literalFault(value);
  });
}

function sizeFault(filter: unknown): Fault {
  return JSON.stringify(filter).length > MAX_LENGTH ? `must be at most ${MAX_LENGTH} characters of JSON` : undefined;
}

export const filterSchema = (z.unknown() as z.ZodType<Filter, Filter>)
  .superRefine((filter, ctx) => {
    const fault = structureFault(filter, 1) ?? queryFault(filter) ?? sizeFault(filter);
    if (fault) ctx.addIssue(fault);
  })
  .meta({ type: "object", description: `A MongoDB-style query on the event's data, with only ${OPERATORS}.` });
