import { Prisma } from "@/lib/db/client";
import { type Actor, DEFAULT_TENANT, type Permission, SCOPE_PERMISSIONS, SYSTEM_TENANT } from "@/lib/schemas/actor";
import { Refusal } from "@/lib/schemas/errors";
import type { Context } from "./context";

export function can(actor: Actor, permission: Permission): boolean {
  return actor.permissions.includes(permission);
}

export function authorize({ actor }: Context, permission: Permission): void {
  if (can(actor, permission)) return;
  if (actor.kind !== "key") throw new Refusal("insufficient_scope", "Your role does not allow this. Ask an admin.");
  const scope = Object.entries(SCOPE_PERMISSIONS).find(([, granted]) => granted.includes(permission))?.[0];
  throw new Refusal("insufficient_scope", `This key lacks the ${scope} scope. Use a key that has it.`);
}

/** The tenant that a write goes to. */
export function writableTenant(actor: Actor, requested?: string | null): string {
  const tenant = requested ?? actor.tenant ?? DEFAULT_TENANT;
  if (actor.tenant !== null && tenant !== actor.tenant) {
    throw new Refusal("insufficient_scope", `tenant must be ${actor.tenant}, the only one you may use, or left out.`);
  }
  if (tenant === SYSTEM_TENANT && !can(actor, "admin")) {
    throw new Refusal("insufficient_scope", `The tenant ${SYSTEM_TENANT} is for admins and keys with the admin scope.`);
  }
  return tenant;
}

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
