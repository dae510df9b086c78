import { Decimal, parseExactly } from "@/lib/schemas/long-numbers";

// Filters and payloads are read alike, as JSON in which each long number is a `Decimal`.

export type Numeric = number | Decimal;

export function parseValue(json: string): unknown {
  return parseExactly(json, (text) => new Decimal(text));
}

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === "number" || value instanceof Decimal;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Decimal);
}

export function compareNumbers(a: Numeric, b: Numeric): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  const exact = (number: Numeric) => (typeof number === "number" ? new Decimal(String(number)) : number);
  return exact(a).compare(exact(b));
}

export function compareStrings(a: string, b: string): number {
  return a === b ? 0 : a < b ? -1 : 1;
}

/** The keys worked out so far, for the objects and arrays of one JSON text. */
export type Keys = Map<object, string>;

/** A text that equal values share, whatever the order of their members and the way their numbers are written. */
export function keyOf(value: unknown, keys: Keys): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (value instanceof Decimal) return `#${value.key}`;
  let key = keys.get(value);
  if (key !== undefined) return key;
  if (Array.isArray(value)) {
    key = `[${value.map((item) => keyOf(item, keys))}]`;
  } else {
    const members = Object.entries(value).map(([name, member]) => `${JSON.stringify(name)}:${keyOf(member, keys)}`);
    key = `{${members.sort()}}`;
  }
  keys.set(value, key);
  return key;
}

function intersect(a: ReadonlySet<unknown>, b: ReadonlySet<unknown>): boolean {
  if (a.size > b.size) return intersect(b, a);
  for (const item of a) if (b.has(item)) return true;
  return false;
}

/** Values that can be searched without going through them. */
export class ValueSet {
  private readonly primitives = new Set<unknown>();
  private readonly others: object[] = [];
  private keysOfOthers: Set<string> | undefined;

  constructor(
    values: readonly unknown[],
    private readonly keys: Keys,
  ) {
    for (const value of values) {
      if (typeof value === "object" && value !== null) this.others.push(value);
      else this.primitives.add(value);
    }
  }

  hasPrimitive(value: unknown): boolean {
    return this.primitives.has(value);
  }

  /** Whether it has the object, array or long number with this `keyOf`. */
  hasKey(key: string): boolean {
    return this.others.length > 0 && this.otherKeys().has(key);
  }

  overlaps(that: ValueSet): boolean {
    if (intersect(this.primitives, that.primitives)) return true;
    return this.others.length > 0 && that.others.length > 0 && intersect(this.otherKeys(), that.otherKeys());
  }

  private otherKeys(): Set<string> {
    this.keysOfOthers ??= new Set(this.others.map((value) => keyOf(value, this.keys)));
    return this.keysOfOthers;
  }
}
