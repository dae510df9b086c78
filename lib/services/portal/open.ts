import { type IssuedPass, issuePass, spendPass, sweepExpired } from "@/lib/auth/pass";
import { portalViewerOf } from "@/lib/auth/viewers";
import { transaction } from "@/lib/db/client";
import { recordAudit } from "../audit/record";
import type { Runtime } from "../context";

/** Trades a portal link for a session in the same tenant and environment. */
export async function openPortal({ db }: Runtime, token: string): Promise<IssuedPass> {
  await sweepExpired(db);
  return transaction(db, async (tx) => {
    const link = await spendPass(tx, token, "portal_link");
    await recordAudit(tx, portalViewerOf(link), { action: "portal.opened", tenant: link.subject });
    return issuePass(tx, "portal_session", link);
  });
}
