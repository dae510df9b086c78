// The hot statements take many rows at once, as one array parameter for each column.

const TEXT_OID = 25;
const HEADER_BYTES = 20;

/** A `text[]` in PostgreSQL's binary form. The text form would cost both sides a pass of escaping over every value. */
export function textArray<Row>(rows: readonly Row[], column: (row: Row) => string | null): Buffer {
  const values = rows.map(column);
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
export function plainArray<Row>(rows: readonly Row[], column: (row: Row) => number | boolean | null): string {
  return `{${JSON.stringify(rows.map(column)).slice(1, -1)}}`;
}

type Column<Row> = [type: "text", value: (row: Row) => string | null] | [type: "int", value: (row: Row) => number];

/** A statement's parameters. Each is declared where the text uses it, so the text and the values cannot part ways. */
export class StatementParameters<Input> {
  private readonly getters: ((input: Input) => unknown)[] = [];

  one(type: string, value: (input: Input) => unknown): string {
    return `$${this.getters.push(value)}::${type}`;
  }

  /** A `FROM` item with these columns, and `position`, which counts the rows from 1. */
  table<Row>(name: string, rows: (input: Input) => readonly Row[], columns: Record<string, Column<Row>>): string {
    const arrays = Object.values(columns).map(([type, value]) =>
      this.one(`${type}[]`, (input) =>
        type === "text" ? textArray(rows(input), value) : plainArray(rows(input), value),
      ),
    );
    // The sub-select hides the number of rows, or PostgreSQL would think a fresh plan for each call worth making.
    arrays[0] = `(SELECT ${arrays[0]})`;
    return `unnest(${arrays.join(", ")}) WITH ORDINALITY AS ${name} (${Object.keys(columns).join(", ")}, position)`;
  }

  values(input: Input): unknown[] {
    return this.getters.map((value) => value(input));
  }
}
