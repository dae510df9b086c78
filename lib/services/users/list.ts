import { listPasses } from "@/lib/auth/pass";
import type { Context } from "@/lib/runtime/context";
import { roleSchema } from "@/lib/schemas/actor";
import type { Team } from "@/lib/schemas/user";
import { authorize } from "../access";
import { presentUser } from "./team";

export async function listTeam(ctx: Context): Promise<Team> {
  authorize(ctx, "admin");
  const { db } = ctx.runtime;
  const [users, invitations] = await Promise.all([
    db.user.findMany({ orderBy: { email: "asc" } }),
    listPasses(db, "invitation"),
  ]);
  return {
    users: users.map((user) => ({ ...presentUser(user), createdAt: user.createdAt.toISOString() })),
    invitations: invitations.map((pass) => ({
      email: pass.subject,
      role: roleSchema.parse(pass.grant),
      expiresAt: pass.expiresAt.toISOString(),
    })),
  };
}
