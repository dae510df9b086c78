// SQL pairs two lists by position. These write both lists from one table, so that no two columns can change places.

/** `INSERT INTO table (columns) SELECT values`, to be followed by its `FROM`. */
export function insertSelect(table: string, columns: Record<string, string>): string {
  return `INSERT INTO ${table} (${Object.keys(columns).join(", ")}) SELECT ${Object.values(columns).join(", ")}`;
}

/** For `insertSelect`: columns that take the value of the same name. */
export function sameNames(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, name]));
}

/** A row that travels as a JSON array, which is half the size of an object. */
export function jsonTuple<Row>(fields: Record<keyof Row, string>): { sql: string; decode(tuple: unknown[]): Row } {
  const names = Object.keys(fields);
  return {
    sql: `json_build_array(${Object.values(fields).join(", ")})`,
    decode(tuple) {
      const row: Record<string, unknown> = {};
      for (const [index, name] of names.entries()) row[name] = tuple[index];
      return row as Row;
    },
  };
}
