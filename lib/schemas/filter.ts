import { z } from "zod";
import { hasRoundedNumber, isStorable } from "./common";
import { isNumberText, parseExactly } from "./long-numbers";

/** Plain JSON, in which a long number is `{ $numberDecimal: "…" }`, as in MongoDB's Extended JSON. */
export type Filter = Record<string, unknown>;

const MAX_DEPTH = 16;
const MAX_LENGTH = 16 * 1024;
const OPERATORS = "$eq $ne $in $nin $gt $gte $lt $lte $exists $and $or";
const ROUNDED = 'has a number past 2^53 that may have lost digits; give it as {"$numberDecimal":"…"}';
const NOT_DIGITS = 'needs a JSON number in quotes after $numberDecimal, such as "9007199254740993"';
const LONG_NUMBER = /\{"\$numberDecimal":"([^"]+)"\}/g;

/** Parses JSON that is or holds a filter. */
export function parseFilterJson(json: string): unknown {
  return parseExactly(json, (text) => ({ $numberDecimal: text }));
}

/** JSON for a checked filter, with each long number as its bare digits. It would spoil anything else. */
export function toFilterJson(value: unknown): string {
  return JSON.stringify(value).replace(LONG_NUMBER, "$1");
}

/** The first thing wrong with a part of a filter, if anything is. */
type Fault = string | undefined;

function isWrappedNumber(value: unknown): value is { $numberDecimal: unknown } {
  return typeof value === "object" && value !== null && "$numberDecimal" in value && Object.keys(value).length === 1;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isWrappedNumber(value);
}

function firstFault<Item>(items: Item[], check: (item: Item) => Fault): Fault {
  return items.map(check).find((fault) => fault !== undefined);
}

function structureFault(value: unknown, depth: number): Fault {
  if (typeof value === "string" && !isStorable(value)) return "must not contain a NUL character or a lone surrogate";
  if (typeof value === "bigint") return "must be plain JSON";
  if (typeof value !== "object" || value === null) return hasRoundedNumber(value) ? ROUNDED : undefined;
  if (isWrappedNumber(value)) {
    const digits = value.$numberDecimal;
    return typeof digits === "string" && isNumberText(digits) ? undefined : NOT_DIGITS;
  }
  if (depth > MAX_DEPTH) return `must be nested at most ${MAX_DEPTH} levels deep`;
  // React drops such a member on its way to a server action, so the dashboard would save a wider filter.
  if (Object.hasOwn(value, "__proto__")) return "cannot have a member named __proto__, except within a dotted path";
  return firstFault(Object.entries(value).flat(), (part) => structureFault(part, depth + 1));
}

function literalFault(value: unknown): Fault {
  if (!isObject(value) && !Array.isArray(value)) return undefined;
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
      return ["number", "string"].includes(typeof operand) || isWrappedNumber(operand)
        ? undefined
        : `needs a number or a string after ${operator}`;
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

/** A filter as it will be read back, so that saving the same one again is no change. */
function asStored(filter: Filter): Filter {
  return parseFilterJson(toFilterJson(filter)) as Filter;
}

function sizeFault(filter: Filter): Fault {
  return toFilterJson(asStored(filter)).length > MAX_LENGTH
    ? `must be at most ${MAX_LENGTH} characters of JSON`
    : undefined;
}

export const filterSchema = (z.unknown() as z.ZodType<Filter, Filter>)
  .superRefine((filter, ctx) => {
    const fault = structureFault(filter, 1) ?? queryFault(filter) ?? sizeFault(filter);
    if (fault) ctx.addIssue({ code: "custom", message: fault, continue: false });
  })
  .overwrite(asStored)
  .meta({
    type: "object",
    description: `A MongoDB-style query on the event's data, with only ${OPERATORS}. Its numbers may have any size and precision.`,
  });
