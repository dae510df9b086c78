import type { z } from "zod";
import { revokePasses, revokePassesBy } from "@/lib/auth/pass";
import type { Context } from "@/lib/runtime/context";
import { userIdSchema } from "@/lib/schemas/user";
import { authorize } from "../access";
import { validate } from "../validate";
import { auditUser, changeTeam, findUser, refuseLastAdmin } from "./team";

/** Their sessions end with them, and so do the links that they made or were sent. */
export async function removeUser(ctx: Context, input: z.input<typeof userIdSchema>): Promise<void> {
  authorize(ctx, "admin");
  const { id } = validate(userIdSchema, input);
  await changeTeam(ctx.runtime.db, async (tx) => {
    const user = await findUser(tx, { id });
    await refuseLastAdmin(tx, user);
    await tx.user.delete({ where: { id } });
    await revokePassesBy(tx, id);
    await revokePasses(tx, { subject: user.email }, "password_reset", "sign_in");
    await auditUser(tx, ctx.actor, "user.removed", user);
  });
}
