import type { Context } from "@/lib/runtime/context";
import {
  type Actor,
  can,
  DEFAULT_TENANT,
  type Permission,
  SCOPE_PERMISSIONS,
  SYSTEM_TENANT,
} from "@/lib/schemas/actor";
import { Refusal } from "@/lib/schemas/errors";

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
