// A long number is one that a JavaScript number cannot stand for: it is past 2^53, or it would be rounded.

const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?)0*(0|[1-9]\d*))?$/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** No number of under 16 digits is long, unless it has an exponent. This also finds some text within strings. */
const MAYBE_LONG = /(?:^|[\s:,[])-?(?:[\d.]{16}|[\d.]+[eE])/;
/** More than a whole filter can hold. Reading a longer exponent would take long, and change no comparison with one. */
const MAX_EXPONENT_DIGITS = 20_000;

export function isNumberText(text: string): boolean {
  return NUMBER.test(text);
}

/** The exact value of a JSON number: `sign` × 0.`digits` × 10^`exponent`. */
export class Decimal {
  private readonly sign: number = 0;
  /** With no zero at either end. */
  private readonly digits: string = "";
  private readonly exponent: bigint | number = 0n;

  constructor(readonly text: string) {
    const [, minus, whole = "", fraction = "", exponentSign = "", exponent = "0"] = NUMBER.exec(text) ?? [];
    const digits = whole + fraction;
    const first = digits.search(/[1-9]/);
    if (first === -1) return;
    this.sign = minus ? -1 : 1;
    this.digits = digits.slice(first, digits.search(/[1-9]0*$/) + 1);
    this.exponent =
      exponent.length > MAX_EXPONENT_DIGITS
        ? Number(`${exponentSign}Infinity`)
        : BigInt(exponentSign + exponent) + BigInt(whole.length - first);
  }

  /** The same for every way to write one value. */
  get key(): string {
    return `${this.sign < 0 ? "-" : ""}${this.digits}e${this.exponent.toString(16)}`;
  }

  /** Negative, zero or positive, as this is less than, equal to or greater than `other`. */
  compare(other: Decimal): number {
    if (this.sign !== other.sign) return this.sign - other.sign;
    if (this.exponent !== other.exponent) return this.exponent < other.exponent ? -this.sign : this.sign;
    if (this.digits !== other.digits) return this.digits < other.digits ? -this.sign : this.sign;
    return 0;
  }
}

function isLong(text: string): boolean {
  const number = Number(text);
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) return true;
  const shortest = String(number);
  return shortest !== text && new Decimal(shortest).compare(new Decimal(text)) !== 0;
}

/**
 * `JSON.parse`, with what `keep` makes of each long number's text in that number's place. A text that has any is parsed
 * a second time with them in quotes, so that repeated names and all else mean just what they do to `JSON.parse`.
 */
export function parseExactly(json: string, keep: (text: string) => unknown): unknown {
  const parsed: unknown = JSON.parse(json);
  if (!MAYBE_LONG.test(json)) return parsed;
  const quoted = json.replace(STRING_OR_NUMBER, (token) => (token[0] !== '"' && isLong(token) ? `"${token}"` : token));
  if (quoted.length === json.length) return parsed;

  function restore(value: unknown, twin: unknown): unknown {
    if (typeof value === "number") return typeof twin === "string" ? keep(twin) : value;
    if (typeof value !== "object" || value === null) return value;
    const [members, twins] = [value as Record<string, unknown>, twin as Record<string, unknown>];
    for (const name of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      members[name] = restore(members[name], twins[name]);
    }
    return value;
  }
  return restore(parsed, JSON.parse(quoted));
}
