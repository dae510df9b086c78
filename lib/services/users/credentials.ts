import { revokePasses, revokePassesBy } from "@/lib/auth/pass";
import { forgetPasswordTries } from "@/lib/auth/password-tries";
import type { Tx } from "@/lib/db/client";
import { newId } from "@/lib/platform/ids";
import type { User } from "@/lib/schemas/user";
import { presentUser, refuseExistingUser } from "./team";

/** Writes the rows that better-auth's own sign-up would, but inside the caller's transaction. */
export async function insertUser(
  tx: Tx,
  { email, role }: { email: string; role: string },
  passwordHash: string,
): Promise<User> {
  await refuseExistingUser(tx, email);
  await revokePasses(tx, { subject: email }, "invitation");
  await forgetPasswordTries(tx, email);
  const id = newId("usr");
  const accounts = { create: { id, accountId: id, providerId: "credential", password: passwordHash } };
  return presentUser(await tx.user.create({ data: { id, email, role, accounts } }));
}

/**
 * The one way a password changes. Ends every other way into the account but `keptSessionId`, and lifts a lockout. The
 * links that the account made end too, since whoever knew the old password may have made them.
 */
export async function storePassword(tx: Tx, user: User, passwordHash: string, keptSessionId?: string): Promise<void> {
  await tx.account.updateMany({ where: { userId: user.id }, data: { password: passwordHash } });
  await tx.session.deleteMany({ where: { userId: user.id, id: { not: keptSessionId } } });
  await revokePasses(tx, { subject: user.email }, "password_reset", "sign_in");
  await revokePassesBy(tx, user.id);
  await forgetPasswordTries(tx, user.email);
}
