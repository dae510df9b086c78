import { Prisma } from "@/lib/db/client";

/** A time in milliseconds since the epoch, as a `timestamptz`. */
export function timestampSql(ms: number): Prisma.Sql {
  return Prisma.sql`to_timestamp(${ms / 1_000}::float8)`;
}
