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
