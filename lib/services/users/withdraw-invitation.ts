import type { z } from "zod";
import { revokePasses } from "@/lib/auth/pass";
import type { Context } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";
import { accountSchema } from "@/lib/schemas/user";
import { authorize } from "../access";
import { validate } from "../validate";
import { auditUser, changeTeam } from "./team";

export async function withdrawInvitation(ctx: Context, input: z.input<typeof accountSchema>): Promise<void> {
  authorize(ctx, "admin");
  const { email } = validate(accountSchema, input);
  await changeTeam(ctx.runtime.db, async (tx) => {
    if ((await revokePasses(tx, { subject: email }, "invitation")) === 0) {
      throw new Refusal("not_found", `${email} has no open invitation. It may have been accepted.`);
    }
    await auditUser(tx, ctx.actor, "user.invitation_withdrawn", { email });
  });
}
