import type { z } from "zod";
import { linkTo } from "@/lib/auth/link";
import { issuePass, requirePass, spendPass } from "@/lib/auth/pass";
import { type ProvenUser, passwordHashOf } from "@/lib/auth/password";
import type { Context, Runtime } from "@/lib/runtime/context";
import { accountSchema } from "@/lib/schemas/user";
import { authorize } from "../access";
import { validate } from "../validate";
import { changeTeam, findUser } from "./team";

/** A link that signs a user in once, without a password. */
export async function createSignInLink(ctx: Context, input: z.input<typeof accountSchema>): Promise<string> {
  authorize(ctx, "admin");
  const { db, settings } = ctx.runtime;
  const where = validate(accountSchema, input);
  return changeTeam(db, async (tx) => {
    const user = await findUser(tx, where);
    const pass = await issuePass(tx, "sign_in", { subject: user.email, issuedBy: ctx.actor.id });
    return linkTo(settings, "/login/link", pass).url;
  });
}

export async function spendSignInLink(runtime: Runtime, token: string): Promise<ProvenUser> {
  const { subject: email } = await requirePass(runtime, token, "sign_in");
  // In this order, a change of password either ends the link or voids the proof.
  const passwordHash = await passwordHashOf(runtime.db, email);
  await spendPass(runtime, token, "sign_in");
  return { ...(await findUser(runtime.db, { email })), passwordHash };
}
