import type { z } from "zod";
import { revokePassesBy } from "@/lib/auth/pass";
import type { Context } from "@/lib/runtime/context";
import { roleSchema } from "@/lib/schemas/actor";
import { roleChangeSchema, type User } from "@/lib/schemas/user";
import { authorize } from "../access";
import { validate } from "../validate";
import { auditUser, changeTeam, findUser, presentUser, refuseLastAdmin } from "./team";

export async function changeRole(ctx: Context, input: z.input<typeof roleChangeSchema>): Promise<User> {
  authorize(ctx, "admin");
  const { id, role } = validate(roleChangeSchema, input);
  return changeTeam(ctx.runtime.db, async (tx) => {
    const before = await findUser(tx, { id });
    if (before.role === role) return before;
    await refuseLastAdmin(tx, before);
    // Links that they made could otherwise give them back what they lose.
    if (roleSchema.options.indexOf(role) < roleSchema.options.indexOf(before.role)) {
      await revokePassesBy(tx, id);
    }
    const user = presentUser(await tx.user.update({ where: { id }, data: { role } }));
    await auditUser(tx, ctx.actor, "user.role_changed", user);
    return user;
  });
}
