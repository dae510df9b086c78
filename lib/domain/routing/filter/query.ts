import { type Field, parsePath } from "./field";
import { compareNumbers, compareStrings, isNumeric, isObject, keyOf, ValueSet } from "./values";

/** One operator and its operand, on the field at a dotted path, or with no path on the data as a whole. */
export interface Condition {
  path: string | null;
  operator: string;
  operand: unknown;
}

export type Test = (field: Field) => boolean;

/** A query's own conditions. Those under its `$and` and `$or` are their operands. */
export function conditionsOf(query: unknown): Condition[] {
  if (!isObject(query)) return [];
  return Object.entries(query).flatMap(([name, value]): Condition[] => {
    if (name.startsWith("$")) return [{ path: null, operator: name, operand: value }];
    const compares = isObject(value) && Object.keys(value).some((key) => key.startsWith("$"));
    const comparisons = Object.entries(compares ? value : { $eq: value });
    return comparisons.map(([operator, operand]) => ({ path: name, operator, operand }));
  });
}

export function listOf(operand: unknown): unknown[] {
  return Array.isArray(operand) ? operand : [];
}

function allOf(tests: Test[]): Test {
  return tests.length === 1 ? (tests[0] as Test) : (field) => tests.every((test) => test(field));
}

function anyOf(tests: Test[]): Test {
  return (field) => tests.some((test) => test(field));
}

function not(test: Test): Test {
  return (field) => !test(field);
}

function oneOf(values: unknown[]): Test {
  const wanted = new ValueSet(values, new Map());
  return (field) => field.held.overlaps(wanted);
}

/** A set of one would more than double the memory that a condition takes. */
function equalTo(value: unknown): Test {
  if (typeof value !== "object" || value === null) return (field) => field.held.hasPrimitive(value);
  const key = keyOf(value, new Map());
  return (field) => field.held.hasKey(key);
}

/** If any of a field's values is on the right side of a bound, its least or its greatest is. */
function bounded(bound: unknown, accepts: (order: number) => boolean): Test {
  if (isNumeric(bound)) return (field) => field.numberExtremes.some((value) => accepts(compareNumbers(value, bound)));
  if (typeof bound !== "string") return () => false;
  return (field) => field.stringExtremes.some((value) => accepts(compareStrings(value, bound)));
}

const OPERATORS = new Map<string, (operand: unknown) => Test>([
  ["$eq", equalTo],
  ["$ne", (value) => not(equalTo(value))],
  ["$in", (values) => oneOf(listOf(values))],
  ["$nin", (values) => not(oneOf(listOf(values)))],
  ["$gt", (bound) => bounded(bound, (order) => order > 0)],
  ["$gte", (bound) => bounded(bound, (order) => order >= 0)],
  ["$lt", (bound) => bounded(bound, (order) => order < 0)],
  ["$lte", (bound) => bounded(bound, (order) => order <= 0)],
  ["$exists", (wanted) => (field) => field.exists === wanted],
  ["$and", (queries) => allOf(listOf(queries).map(compileQuery))],
  ["$or", (queries) => anyOf(listOf(queries).map(compileQuery))],
]);

function compileCondition({ path, operator, operand }: Condition): Test {
  const test = OPERATORS.get(operator)?.(operand) ?? (() => false);
  if (path === null) return test;
  const steps = parsePath(path);
  return (field) => test(field.at(steps));
}

/** It takes any JSON, so that no stored filter can fail a publish. An unknown operator matches nothing. */
export function compileQuery(query: unknown): Test {
  return allOf(conditionsOf(query).map(compileCondition));
}
