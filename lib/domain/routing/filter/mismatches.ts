import type { EventData } from "@/lib/domain/routing/event-data";
import { Decimal, isNumberText } from "@/lib/schemas/long-numbers";
import { type Field, parsePath } from "./field";
import { conditionsOf, listOf } from "./query";
import { isNumeric, parseValue } from "./values";

const MOST_MISMATCHES = 3;

function mismatch(path: string, operands: unknown[], { numberExtremes, stringExtremes }: Field): string[] {
  const quoted = operands.find((operand) => typeof operand === "string" && isNumberText(operand));
  const number = operands.find(isNumeric);
  const compares = `The filter compares ${path} with`;
  if (quoted && number === undefined && numberExtremes.length > 0 && stringExtremes.length === 0) {
    return [`${compares} the string "${quoted}", but the data has a number there. Remove the quotes.`];
  }
  if (number !== undefined && !quoted && numberExtremes.length === 0 && stringExtremes.some(isNumberText)) {
    const text = number instanceof Decimal ? number.text : number;
    return [`${compares} the number ${text}, but the data has a string there. Put the number in quotes.`];
  }
  return [];
}

function mismatchesIn(query: unknown, root: Field): string[] {
  return conditionsOf(query).flatMap(({ path, operator, operand }) => {
    if (operator === "$and" || operator === "$or") return listOf(operand).flatMap((part) => mismatchesIn(part, root));
    return path === null ? [] : mismatch(path, [operand].flat(), root.at(parsePath(path)));
  });
}

/** A sentence for each place where a filter takes a number for a string, or the reverse. None quotes the data. */
export function findMismatches(filter: string, data: EventData): string[] {
  return [...new Set(mismatchesIn(parseValue(filter), data.root))].slice(0, MOST_MISMATCHES);
}
