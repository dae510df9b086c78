// A number in a filter that JavaScript would round is `{ $numberDecimal: "…" }` here. Unlike a bigint, that can have a
// fraction, and does not make `JSON.stringify` throw in a program that only lists endpoints.
import { HookwellError } from "./error";

/** A string is matched only to pass over it. */
const NUMBERS = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;

function isPastSafe(number: number): boolean {
  return Math.abs(number) > Number.MAX_SAFE_INTEGER;
}

function keepDigits(_name: string, value: unknown): unknown {
  if (typeof value === "bigint") return { $numberDecimal: String(value) };
  if (typeof value !== "number" || !isPastSafe(value)) return value;
  const message = "filter has a number past 2^53, which JavaScript may have rounded. Give it as a bigint.";
  throw new HookwellError({ code: "invalid_request", message, retryable: false });
}

/** An endpoint's fields, with the bigints in its filter ready to be sent. */
export function withLongNumbers(fields: unknown): unknown {
  if (typeof fields !== "object" || fields === null || !("filter" in fields) || !fields.filter) return fields;
  return { ...fields, filter: JSON.parse(JSON.stringify(fields.filter, keepDigits)) };
}

/** A reply's JSON, made safe to parse. The server writes every ordinary number just as JavaScript does. */
export function wrapLongNumbers(json: string): string {
  return json.replace(NUMBERS, (token, digits: string | undefined) => {
    const isLong = digits !== undefined && (isPastSafe(Number(digits)) || String(Number(digits)) !== digits);
    return isLong ? `{"$numberDecimal":"${digits}"}` : token;
  });
}
