import type { Pass, Tx } from "@/lib/db/client";
import { deriveKey } from "@/lib/platform/cipher";
import { keyDigest } from "@/lib/platform/key-digest";
import type { Settings } from "@/lib/platform/settings";
import { type Actor, ROLE_PERMISSIONS, roleSchema } from "@/lib/schemas/actor";

/** Every root key acts under one id, so its passes also say which key it was. */
function rootIssuer({ secret, rootKey }: Settings): string | null {
  return rootKey && `root_${deriveKey(secret, `root key ${keyDigest(rootKey)}`, 16).toString("hex")}`;
}

/** How a pass names the actor who made it. */
export function issuerOf(settings: Settings, actor: Actor): string {
  return (actor.kind === "root" && rootIssuer(settings)) || actor.id;
}

/**
 * Whether a pass's maker could still make it. This is asked at each use, since ending their passes cannot reach one
 * that a request under way has yet to store, and nothing marks the moment at which the root key changes.
 */
export async function issuerStands(db: Tx, settings: Settings, { issuedBy: id, purpose }: Pass): Promise<boolean> {
  if (id.startsWith("key_")) return (await db.apiKey.count({ where: { id, revokedAt: null } })) === 1;
  if (id.startsWith("usr_")) {
    const user = await db.user.findUnique({ where: { id } });
    const needed = purpose.startsWith("portal_") ? "portal.invite" : "admin";
    return user !== null && ROLE_PERMISSIONS[roleSchema.parse(user.role)].includes(needed);
  }
  if (id.startsWith("root_")) return id === rootIssuer(settings);
  // Version 0.1.0 did not store which root key it was.
  if (id === "root") return settings.rootKey !== null;
  return true;
}
