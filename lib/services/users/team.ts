import { type Db, type Tx, transaction, type User as UserRow } from "@/lib/db/client";
import { type Actor, roleSchema } from "@/lib/schemas/actor";
import { Refusal } from "@/lib/schemas/errors";
import type { User } from "@/lib/schemas/user";
import { recordAudit } from "../audit/record";

/** Changes to the team take turns, so that "the first admin" and "the last admin" hold when two come at once. */
export function changeTeam<T>(db: Db, work: (tx: Tx) => Promise<T>): Promise<T> {
  return transaction(db, async (tx) => {
    await tx.$executeRaw`LOCK TABLE auth_user IN SHARE ROW EXCLUSIVE MODE`;
    return work(tx);
  });
}

export function presentUser({ id, email, role }: UserRow): User {
  return { id, email, role: roleSchema.parse(role) };
}

export async function findUser(tx: Tx, where: { id: string } | { email: string }): Promise<User> {
  const user = await tx.user.findUnique({ where });
  if (user) return presentUser(user);
  throw new Refusal("not_found", `There is no user ${"email" in where ? where.email : where.id}.`);
}

export async function refuseExistingUser(tx: Tx, email: string): Promise<void> {
  if (await tx.user.findUnique({ where: { email } })) {
    throw new Refusal("invalid_request", `${email} already has an account. Reset its password or change its role.`);
  }
}

export async function refuseLastAdmin(tx: Tx, user: User): Promise<void> {
  if (user.role === "admin" && (await tx.user.count({ where: { role: "admin" } })) === 1) {
    throw new Refusal("invalid_request", `${user.email} is the only admin. Make someone else an admin first.`);
  }
}

/** Users belong to no environment, so what is done to them is always in the audit log of `live`. */
export function auditUser(
  tx: Tx,
  actor: Actor,
  action: string,
  { id, email, role }: Partial<User> & { email: string },
): Promise<void> {
  return recordAudit(tx, { ...actor, environment: "live" }, { action, targetId: id, details: { email, role } });
}
