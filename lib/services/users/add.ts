import { hashPassword } from "better-auth/crypto";
import type { z } from "zod";
import type { Context } from "@/lib/runtime/context";
import { newUserSchema, type User } from "@/lib/schemas/user";
import { authorize } from "../access";
import { validate } from "../validate";
import { insertUser } from "./credentials";
import { auditUser, changeTeam } from "./team";

export async function addUser(ctx: Context, input: z.input<typeof newUserSchema>): Promise<User> {
  authorize(ctx, "admin");
  const { password, ...account } = validate(newUserSchema, input);
  const passwordHash = await hashPassword(password);
  return changeTeam(ctx.runtime.db, async (tx) => {
    const user = await insertUser(tx, account, passwordHash);
    await auditUser(tx, ctx.actor, "user.added", user);
    return user;
  });
}
