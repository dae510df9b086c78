import { Prisma } from "@/lib/db/client";
import { type Actor, can, type Environment, SYSTEM_TENANT } from "@/lib/schemas/actor";

/** Which rows a reader may see. */
export interface Visibility {
  environment: Environment;
  /** Null for every tenant. */
  tenant: string | null;
  seesSystemTenant: boolean;
}

interface VisibleWhere {
  environment: string;
  AND: { tenant: string | { not: string } }[];
}

export function visibilityOf(actor: Actor): Visibility {
  return { environment: actor.environment, tenant: actor.tenant, seesSystemTenant: can(actor, "admin") };
}

/** A Prisma condition. The tenant is under `AND`, so that a `tenant` filter beside it can only narrow it. */
export function visibleWhere({ environment, tenant, seesSystemTenant }: Visibility): VisibleWhere {
  const AND: VisibleWhere["AND"] = [];
  if (tenant !== null) AND.push({ tenant });
  if (!seesSystemTenant) AND.push({ tenant: { not: SYSTEM_TENANT } });
  return { environment, AND };
}

export function visibleTo(actor: Actor): VisibleWhere {
  return visibleWhere(visibilityOf(actor));
}

/** `visibleWhere` as SQL, on the columns `environment` and `tenant` of the table named `alias`. */
export function visibleSql(visibility: Visibility, alias?: string): Prisma.Sql {
  const table = Prisma.raw(alias ? `${alias}.` : "");
  const conditions = visibleWhere(visibility).AND.map(({ tenant }) =>
    typeof tenant === "string" ? Prisma.sql`${table}tenant = ${tenant}` : Prisma.sql`${table}tenant <> ${tenant.not}`,
  );
  return Prisma.join([Prisma.sql`${table}environment = ${visibility.environment}`, ...conditions], " AND ", "(", ")");
}

/** The visible rows whose columns have these values. An undefined value is no filter. */
export function visibleWith(visibility: Visibility, columns: Record<string, string | number | undefined>): Prisma.Sql {
  const filters = Object.entries(columns)
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) => Prisma.sql`${Prisma.raw(column)} = ${value}`);
  return Prisma.join([visibleSql(visibility), ...filters], " AND ");
}
