import type { z } from "zod";
import { linkTo } from "@/lib/auth/link";
import { issuePass, revokePasses } from "@/lib/auth/pass";
import type { Context } from "@/lib/runtime/context";
import type { OneTimeLink } from "@/lib/schemas/portal";
import { invitationSchema } from "@/lib/schemas/user";
import { authorize } from "../access";
import { validate } from "../validate";
import { auditUser, changeTeam, refuseExistingUser } from "./team";

/** Hookwell sends no mail: the admin passes the link on. It replaces any earlier one for that address. */
export async function inviteUser(ctx: Context, input: z.input<typeof invitationSchema>): Promise<OneTimeLink> {
  authorize(ctx, "admin");
  const { email, role } = validate(invitationSchema, input);
  return changeTeam(ctx.runtime.db, async (tx) => {
    await refuseExistingUser(tx, email);
    await revokePasses(tx, { subject: email }, "invitation");
    const pass = await issuePass(tx, "invitation", { subject: email, grant: role, issuedBy: ctx.actor.id });
    await auditUser(tx, ctx.actor, "user.invited", { email, role });
    return linkTo(ctx.runtime.settings, "/invite", pass);
  });
}
