import { Prisma } from "@/lib/db/client";
import { type Actor, can, SYSTEM_TENANT } from "@/lib/schemas/actor";

interface Visibility {
  environment: string;
  AND: { tenant: string | { not: string } }[];
}

/** A Prisma condition. The tenant is under `AND`, so that a `tenant` filter beside it can only narrow it. */
export function visibleTo(actor: Actor): Visibility {
  const AND: Visibility["AND"] = [];
  if (actor.tenant !== null) AND.push({ tenant: actor.tenant });
  if (!can(actor, "admin")) AND.push({ tenant: { not: SYSTEM_TENANT } });
  return { environment: actor.environment, AND };
}

/** `visibleTo` as SQL, on the columns `environment` and `tenant` of the table named `alias`. */
export function visibleSql(actor: Actor, alias?: string): Prisma.Sql {
  const table = Prisma.raw(alias ? `${alias}.` : "");
  const conditions = visibleTo(actor).AND.map(({ tenant }) =>
    typeof tenant === "string" ? Prisma.sql`${table}tenant = ${tenant}` : Prisma.sql`${table}tenant <> ${tenant.not}`,
  );
  return Prisma.join([Prisma.sql`${table}environment = ${actor.environment}`, ...conditions], " AND ", "(", ")");
}

/** The rows that the actor may see and whose columns have these values. An undefined value is no filter. */
export function visibleWith(actor: Actor, columns: Record<string, string | number | undefined>): Prisma.Sql {
  const filters = Object.entries(columns)
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) => Prisma.sql`${Prisma.raw(column)} = ${value}`);
  return Prisma.join([visibleSql(actor), ...filters], " AND ");
}
