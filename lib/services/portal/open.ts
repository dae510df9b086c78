import { type IssuedPass, requirePass, sweepExpired, tradePass } from "@/lib/auth/pass";
import { portalViewerOf } from "@/lib/auth/viewers";
import { transaction } from "@/lib/db/client";
import type { Runtime } from "@/lib/runtime/context";
import { recordAudit } from "../audit/record";

/** Trades a portal link for a session in the same tenant and environment. */
export async function openPortal({ db, settings }: Runtime, token: string): Promise<IssuedPass> {
  await sweepExpired(db);
  return transaction(db, async (tx) => {
    const link = await requirePass({ db: tx, settings }, token, "portal_link");
    const session = await tradePass(tx, link, "portal_session");
    await recordAudit(tx, portalViewerOf(link), { action: "portal.opened", tenant: link.subject });
    return session;
  });
}
