import type { z } from "zod";
import { linkTo } from "@/lib/auth/link";
import { issuePass, spendPass } from "@/lib/auth/pass";
import { accountSchema, type User } from "@/lib/schemas/user";
import { authorize } from "../access";
import type { Context, Runtime } from "../context";
import { validate } from "../validate";
import { findUser } from "./team";

/** A link that signs a user in once, without a password. */
export async function createSignInLink(ctx: Context, input: z.input<typeof accountSchema>): Promise<string> {
  authorize(ctx, "admin");
  const { db, settings } = ctx.runtime;
  const user = await findUser(db, validate(accountSchema, input));
  const pass = await issuePass(db, "sign_in", { subject: user.email, issuedBy: ctx.actor.id });
  return linkTo(settings, "/login/link", pass).url;
}

export async function spendSignInLink({ db }: Runtime, token: string): Promise<User> {
  return findUser(db, { email: (await spendPass(db, token, "sign_in")).subject });
}
