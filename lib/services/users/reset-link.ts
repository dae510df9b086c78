import type { z } from "zod";
import { linkTo } from "@/lib/auth/link";
import { issuePass, revokePasses } from "@/lib/auth/pass";
import type { Context } from "@/lib/runtime/context";
import type { OneTimeLink } from "@/lib/schemas/portal";
import { userIdSchema } from "@/lib/schemas/user";
import { authorize } from "../access";
import { validate } from "../validate";
import { auditUser, changeTeam, findUser } from "./team";

/** A link by which a user chooses a new password. The old one works until then. */
export async function createResetLink(ctx: Context, input: z.input<typeof userIdSchema>): Promise<OneTimeLink> {
  authorize(ctx, "admin");
  const where = validate(userIdSchema, input);
  return changeTeam(ctx.runtime.db, async (tx) => {
    const user = await findUser(tx, where);
    await revokePasses(tx, { subject: user.email }, "password_reset");
    const pass = await issuePass(tx, "password_reset", { subject: user.email, issuedBy: ctx.actor.id });
    await auditUser(tx, ctx.actor, "user.reset_link_created", user);
    return linkTo(ctx.runtime.settings, "/invite", pass);
  });
}
