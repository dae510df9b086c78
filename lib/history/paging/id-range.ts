import { Prisma } from "@/lib/db/client";
import { type IdPrefix, idFloor } from "@/lib/platform/ids";

/** The ids at or above `from` and below `to`. */
export interface IdRange {
  from: string;
  to: string;
}

interface Bounds {
  createdAfter?: Date;
  createdBefore?: Date;
  cursor?: string;
}

export function idRange(prefix: IdPrefix, { createdAfter, createdBefore, cursor }: Bounds): IdRange {
  const end = idFloor(prefix, createdBefore ?? Number.POSITIVE_INFINITY);
  return {
    from: idFloor(prefix, createdAfter ? createdAfter.getTime() + 1 : 0),
    to: cursor !== undefined && cursor < end ? cursor : end,
  };
}

export function inRange({ from, to }: IdRange, column = Prisma.sql`id`): Prisma.Sql {
  return Prisma.sql`${column} >= ${from} AND ${column} < ${to}`;
}
