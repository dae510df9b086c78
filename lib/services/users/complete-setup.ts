import { hashPassword } from "better-auth/crypto";
import type { z } from "zod";
import { requirePass, spendPass } from "@/lib/auth/pass";
import type { ProvenUser } from "@/lib/auth/password";
import { userViewerOf } from "@/lib/auth/viewers";
import type { Runtime } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";
import { setupSchema } from "@/lib/schemas/user";
import { validate } from "../validate";
import { insertUser } from "./credentials";
import { auditUser, changeTeam } from "./team";

export async function completeSetup(
  { db, settings }: Runtime,
  input: z.input<typeof setupSchema>,
): Promise<ProvenUser> {
  const { token, email, password } = validate(setupSchema, input);
  await requirePass({ db, settings }, token, "setup");
  const passwordHash = await hashPassword(password);
  return changeTeam(db, async (tx) => {
    await spendPass({ db: tx, settings }, token, "setup");
    // Each start prints a link of its own, and the command line adds users too.
    if (await tx.user.count()) throw new Refusal("invalid_request", "Hookwell is already set up. Sign in instead.");
    const user = await insertUser(tx, { email, role: "admin" }, passwordHash);
    await auditUser(tx, userViewerOf(user), "user.joined", user);
    return { ...user, passwordHash };
  });
}
