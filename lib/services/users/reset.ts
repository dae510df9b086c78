import { hashPassword } from "better-auth/crypto";
import type { z } from "zod";
import type { Context } from "@/lib/runtime/context";
import { newPasswordSchema, type User } from "@/lib/schemas/user";
import { authorize } from "../access";
import { validate } from "../validate";
import { storePassword } from "./credentials";
import { auditUser, changeTeam, findUser } from "./team";

export async function resetPassword(ctx: Context, input: z.input<typeof newPasswordSchema>): Promise<User> {
  authorize(ctx, "admin");
  const { email, password } = validate(newPasswordSchema, input);
  const passwordHash = await hashPassword(password);
  return changeTeam(ctx.runtime.db, async (tx) => {
    const user = await findUser(tx, { email });
    await storePassword(tx, user, passwordHash);
    await auditUser(tx, ctx.actor, "user.password_reset", user);
    return user;
  });
}
