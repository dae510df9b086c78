// The statements on the delivery path take many rows at once, as one array parameter for each column.

const TEXT_OID = 25;
const HEADER_BYTES = 20;

/** What a getter must return for each type of PostgreSQL's. */
interface ValueOf {
  text: string;
  int: number;
  bigint: number;
  float8: number;
  boolean: boolean;
  bytea: Buffer;
}

type ColumnType = Exclude<keyof ValueOf, "bytea">;

type Column<Row, Input> = {
  [Type in ColumnType]: [type: Type, value: (row: Row, input: Input) => ValueOf[Type] | null];
}[ColumnType];

export interface ParameterTable<Name extends string> {
  /** A `FROM` item with the columns, and `position`, which counts the rows from 1. */
  from: string;
  /** Each column alone, as an array. */
  arrays: Record<Name, string>;
}

/**
 * A statement's parameters. Each is declared once, with its type and its getter, and the declaration returns the SQL
 * that refers to it. So the text and the values cannot part ways.
 */
export class StatementParameters<Input> {
  private readonly getters: ((input: Input) => unknown)[] = [];

  /** Told how many rows a table has, PostgreSQL thinks a fresh plan for each call worth making. */
  constructor(private readonly hideRowCounts = false) {}

  one<Type extends keyof ValueOf>(type: Type, value: (input: Input) => ValueOf[Type] | null): string {
    return `$${this.getters.push(value)}::${type}`;
  }

  array<Type extends ColumnType>(type: Type, values: (input: Input) => readonly (ValueOf[Type] | null)[]): string {
    const encode =
      type === "text"
        ? (input: Input) => textArray(values(input) as readonly string[])
        : (input: Input) => plainArray(values(input));
    return `$${this.getters.push(encode)}::${type}[]`;
  }

  table<Row, Name extends string>(
    alias: string,
    rows: (input: Input) => readonly Row[],
    columns: Record<Name, Column<NoInfer<Row>, Input>>,
  ): ParameterTable<Name> {
    const arrays = Object.entries<Column<Row, Input>>(columns).map(([name, [type, value]]) => [
      name,
      this.array(type, (input) => rows(input).map((row) => value(row, input))),
    ]);
    const list = arrays.map(([, array], index) => (index === 0 && this.hideRowCounts ? `(SELECT ${array})` : array));
    return {
      from: `unnest(${list.join(", ")}) WITH ORDINALITY AS ${alias} (${Object.keys(columns).join(", ")}, position)`,
      arrays: Object.fromEntries(arrays),
    };
  }

  values(input: Input): unknown[] {
    return this.getters.map((value) => value(input));
  }
}

/** A `text[]` in PostgreSQL's binary form. The text form would cost both sides a pass of escaping over every value. */
function textArray(values: readonly (string | null)[]): Buffer {
  let room = HEADER_BYTES;
  for (const value of values) room += 4 + (value === null ? 0 : 3 * value.length);
  const buffer = Buffer.allocUnsafe(room);
  const dimensions = 1;
  const hasNull = values.includes(null) ? 1 : 0;
  const lowerBound = 1;
  let end = 0;
  for (const field of [dimensions, hasNull, TEXT_OID, values.length, lowerBound]) end = buffer.writeInt32BE(field, end);
  for (const value of values) {
    const length = value === null ? -1 : buffer.write(value, end + 4);
    end = buffer.writeInt32BE(length, end) + Math.max(length, 0);
  }
  return buffer.subarray(0, end);
}

/** An array of numbers or booleans, which need no quoting. */
function plainArray(values: readonly unknown[]): string {
  return `{${JSON.stringify(values).slice(1, -1)}}`;
}
