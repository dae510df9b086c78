import { linkTo } from "@/lib/auth/link";
import { issuePass } from "@/lib/auth/pass";
import type { Runtime } from "@/lib/runtime/context";

export async function needsSetup({ db }: Runtime): Promise<boolean> {
  return (await db.user.findFirst({ select: { id: true } })) === null;
}

/** The link that creates the first admin, or null once there is a user. */
export async function createSetupLink(runtime: Runtime): Promise<string | null> {
  if (!(await needsSetup(runtime))) return null;
  return linkTo(runtime.settings, "/setup", await issuePass(runtime.db, "setup", { issuedBy: "system" })).url;
}
