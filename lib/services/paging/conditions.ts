import { Prisma } from "@/lib/db/client";
import type { Actor } from "@/lib/schemas/actor";
import { visibleSql } from "../access";

/** The rows that the actor may see and whose columns have these values. An undefined value is no filter. */
export function visibleWith(actor: Actor, columns: Record<string, string | number | undefined>): Prisma.Sql {
  const filters = Object.entries(columns)
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) => Prisma.sql`${Prisma.raw(column)} = ${value}`);
  return Prisma.join([visibleSql(actor), ...filters], " AND ");
}
