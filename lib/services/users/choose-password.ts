import { hashPassword } from "better-auth/crypto";
import type { z } from "zod";
import { requirePass, spendPass } from "@/lib/auth/pass";
import { userViewerOf } from "@/lib/auth/viewers";
import { choosePasswordSchema, type User } from "@/lib/schemas/user";
import type { Runtime } from "../context";
import { validate } from "../validate";
import { insertUser, storePassword } from "./credentials";
import { auditUser, changeTeam, findUser } from "./team";

/** Accepts an invitation, or finishes a password reset. */
export async function choosePassword({ db }: Runtime, input: z.input<typeof choosePasswordSchema>): Promise<User> {
  const { token, password } = validate(choosePasswordSchema, input);
  await requirePass(db, token, "invitation", "password_reset");
  const passwordHash = await hashPassword(password);
  return changeTeam(db, async (tx) => {
    const { purpose, subject: email, grant: role } = await spendPass(tx, token, "invitation", "password_reset");
    const joining = purpose === "invitation";
    const user = joining ? await insertUser(tx, { email, role }, passwordHash) : await findUser(tx, { email });
    if (!joining) await storePassword(tx, user, passwordHash);
    await auditUser(tx, userViewerOf(user), joining ? "user.joined" : "user.password_reset", user);
    return user;
  });
}
