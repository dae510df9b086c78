import type { Tx } from "@/lib/db/client";
import { cancelPending } from "./finish";

/**
 * Makes claimed deliveries pending again, with no attempt counted. Those whose payload is gone are canceled: the ones
 * that an erasure marked meanwhile, or all of them if the caller found them `hollow`.
 */
export async function giveBack(db: Tx, lease: number, ids: string[], { hollow = false } = {}): Promise<void> {
  const [{ gone }] = await db.$queryRaw<[{ gone: string[] }]>`
    WITH freed AS (
      UPDATE queued_delivery SET claim = NULL WHERE id = ANY (${ids}::text[]) AND claim = ${lease} RETURNING id, erased
    )
    SELECT ARRAY(SELECT id FROM freed WHERE erased OR ${hollow}) AS gone`;
  if (gone.length > 0) await cancelPending(db, gone);
}
