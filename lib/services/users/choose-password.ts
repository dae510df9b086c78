import { hashPassword } from "better-auth/crypto";
import type { z } from "zod";
import { requirePass, spendPass } from "@/lib/auth/pass";
import type { ProvenUser } from "@/lib/auth/password";
import { userViewerOf } from "@/lib/auth/viewers";
import type { Runtime } from "@/lib/runtime/context";
import { choosePasswordSchema } from "@/lib/schemas/user";
import { validate } from "../validate";
import { insertUser, storePassword } from "./credentials";
import { auditUser, changeTeam, findUser } from "./team";

/** Accepts an invitation, or finishes a password reset. */
export async function choosePassword(
  { db, settings }: Runtime,
  input: z.input<typeof choosePasswordSchema>,
): Promise<ProvenUser> {
  const { token, password } = validate(choosePasswordSchema, input);
  await requirePass({ db, settings }, token, "invitation", "password_reset");
  const passwordHash = await hashPassword(password);
  return changeTeam(db, async (tx) => {
    const {
      purpose,
      subject: email,
      grant: role,
    } = await spendPass({ db: tx, settings }, token, "invitation", "password_reset");
    const joining = purpose === "invitation";
    const user = joining ? await insertUser(tx, { email, role }, passwordHash) : await findUser(tx, { email });
    if (!joining) await storePassword(tx, user, passwordHash);
    await auditUser(tx, userViewerOf(user), joining ? "user.joined" : "user.password_reset", user);
    return { ...user, passwordHash };
  });
}
