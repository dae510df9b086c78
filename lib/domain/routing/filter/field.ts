import { compareNumbers, compareStrings, isNumeric, isObject, type Keys, type Numeric, ValueSet } from "./values";

/** One part of a dotted path. On an array, an index picks an item, and any other name is looked for in every item. */
export interface Step {
  name: string;
  isIndex: boolean;
}

export function parsePath(path: string): Step[] {
  return path.split(".").map((name) => ({ name, isIndex: /^(0|[1-9]\d*)$/.test(name) }));
}

/** Up to this many values are asked for each name. More are sorted by name once, however many names are wanted. */
const FEW_VALUES = 16;

function hasMembers(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || isObject(value);
}

/** The members of some values, by name. */
class Members {
  private readonly byName: Map<string, unknown[]> | undefined;

  constructor(readonly owners: readonly unknown[]) {
    if (owners.length <= FEW_VALUES) return;
    this.byName = new Map();
    for (const owner of owners.filter(hasMembers)) {
      for (const name of Object.keys(owner)) {
        const members = this.byName.get(name);
        if (members) members.push(owner[name]);
        else this.byName.set(name, [owner[name]]);
      }
    }
  }

  named(name: string): unknown[] {
    if (this.byName) return this.byName.get(name) ?? [];
    const members: unknown[] = [];
    for (const owner of this.owners) if (hasMembers(owner) && Object.hasOwn(owner, name)) members.push(owner[name]);
    return members;
  }
}

/** The values, and the items of every array among them, at any depth. */
function withItems(values: readonly unknown[], all: unknown[] = []): unknown[] {
  for (const value of values) {
    all.push(value);
    if (Array.isArray(value)) withItems(value, all);
  }
  return all;
}

/** The least and the greatest, or nothing. */
function extremes<Value>(values: Value[], compare: (a: Value, b: Value) => number): Value[] {
  if (values.length <= 1) return values;
  return [values.reduce((a, b) => (compare(a, b) > 0 ? b : a)), values.reduce((a, b) => (compare(a, b) < 0 ? b : a))];
}

/**
 * All that one path reaches in a payload, which through arrays may be many values. What a condition needs to know of
 * them is worked out once and kept, so the cost of an event's filters is added to that of its size, not multiplied by it.
 */
export class Field {
  private static readonly MISSING = new Field([], true);
  /** What lies beyond an empty array, where there is nothing that could lack a member. */
  private static readonly EMPTY = new Field([], false);

  private children: Map<string, Field> | undefined;
  private byIndex: Members | undefined;
  private byName: Members | undefined;
  private valueSet: ValueSet | undefined;
  private numbers: Numeric[] | undefined;
  private strings: string[] | undefined;

  /** `isMissing` says that the path came to nothing at least once, which counts as finding `null`. */
  constructor(
    private readonly values: readonly unknown[],
    private readonly isMissing = false,
    private readonly keys: Keys = new Map(),
  ) {}

  get exists(): boolean {
    return this.values.length > 0;
  }

  get numberExtremes(): readonly Numeric[] {
    this.numbers ??= extremes(withItems(this.values).filter(isNumeric), compareNumbers);
    return this.numbers;
  }

  get stringExtremes(): readonly string[] {
    const isString = (value: unknown) => typeof value === "string";
    this.strings ??= extremes(withItems(this.values).filter(isString), compareStrings);
    return this.strings;
  }

  get held(): ValueSet {
    this.valueSet ??= new ValueSet(withItems(this.values, this.isMissing ? [null] : []), this.keys);
    return this.valueSet;
  }

  at(path: readonly Step[]): Field {
    let field: Field = this;
    for (const step of path) {
      if (!field.exists) break;
      field = field.children?.get(step.name) ?? field.descend(step);
    }
    return field;
  }

  private descend({ name, isIndex }: Step): Field {
    if (isIndex) this.byIndex ??= new Members(this.values);
    else this.byName ??= new Members(withItems(this.values).filter((value) => !Array.isArray(value)));
    const members = (isIndex ? this.byIndex : this.byName) as Members;
    const found = members.named(name);
    const isMissing = this.isMissing || found.length < members.owners.length;
    if (found.length === 0) return isMissing ? Field.MISSING : Field.EMPTY;
    const child = new Field(found, isMissing, this.keys);
    this.children ??= new Map();
    this.children.set(name, child);
    return child;
  }
}
