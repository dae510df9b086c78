// Ways to write a condition so that PostgreSQL keeps to the index meant for it, whatever its statistics say.
// Backlogs and event types are very uneven, so a plan that suits the average can read a whole table for one of them.
// e2e/plans holds the statements that use these to their bounds.
import { Prisma } from "@/lib/db/client";

type Operand = Prisma.Sql | string | bigint;

/** Ends a sub-select that must run as written: the planner cannot merge it with the query around it. */
export const PLANNED_ALONE = Prisma.sql`OFFSET 0`;

/**
 * `column = value`. Given a real equality, the planner judges it by the commonest value and may scan the table, or
 * drops the column from the `ORDER BY` and walks the primary key. A range leaves it the index that starts with `column`.
 */
export function equalByRange(column: string, value: Operand): Prisma.Sql {
  return Prisma.sql`${Prisma.raw(column)} BETWEEN ${value} AND ${value}`;
}

/**
 * `first = a AND second <comparison> b`, in a form that only the index on `(first, second)` can serve.
 * Order by both columns.
 */
export function alongIndex(
  [first, second]: [string, string],
  comparison: "<" | ">" | ">=",
  [a, b]: [Operand, Operand],
): Prisma.Sql {
  const start = Prisma.raw(`(${first}, ${second}) ${comparison}`);
  const end = Prisma.raw(`${first} ${comparison === "<" ? ">=" : "<="}`);
  return Prisma.sql`${start} (${a}, ${b}) AND ${end} ${a}`;
}

/**
 * A limit that the planner cannot read, so it plans for stopping early. When it expects fewer rows than a plain limit,
 * it fetches and sorts them all, however many there turn out to be.
 */
export function limitStoppingEarly(count: number): Prisma.Sql {
  return Prisma.sql`LIMIT (SELECT ${count}::int)`;
}

/** Hides a rising number's statistics, which say that no row has a value newer than the last `ANALYZE`. */
export function withoutStatistics(column: string): Prisma.Sql {
  return Prisma.raw(`${column} + 0`);
}
