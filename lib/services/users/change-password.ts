import { hashPassword } from "better-auth/crypto";
import type { z } from "zod";
import { authApi } from "@/lib/auth/better-auth";
import { checkPassword, requireSamePassword } from "@/lib/auth/password";
import type { Context } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";
import { changePasswordSchema } from "@/lib/schemas/user";
import { validate } from "../validate";
import { storePassword } from "./credentials";
import { auditUser, changeTeam, findUser } from "./team";

/** A user's change of their own password. Only the session in `headers` outlives it. */
export async function changePassword(
  { runtime, actor }: Context,
  headers: Headers,
  input: z.input<typeof changePasswordSchema>,
): Promise<void> {
  if (actor.kind !== "user") throw new Refusal("insufficient_scope", "A portal session has no password.");
  const { currentPassword, newPassword } = validate(changePasswordSchema, input);
  const proof = await checkPassword(runtime, headers, actor.label, currentPassword);
  const passwordHash = await hashPassword(newPassword);
  const signedIn = await authApi(runtime).getSession({ headers });
  await changeTeam(runtime.db, async (tx) => {
    await requireSamePassword(tx, proof);
    const user = await findUser(tx, { email: proof.email });
    await storePassword(tx, user, passwordHash, signedIn?.session.id);
    await auditUser(tx, actor, "user.password_changed", user);
  });
}
