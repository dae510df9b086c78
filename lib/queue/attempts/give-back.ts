import { Prisma, type Tx } from "@/lib/db/client";
import { CANCELED, finishUnsignalled } from "@/lib/queue/changes/finish";

export interface Claim {
  /** The delivery's. */
  id: string;
  lease: number;
  /** Its payload was found to be gone. */
  payloadGone?: boolean;
}

/**
 * Makes claimed deliveries pending again, with no attempt counted. Those whose payload is gone are canceled: the
 * `payloadGone` ones, and those that an erasure marked meanwhile.
 */
export async function giveBack(db: Tx, claims: readonly Claim[]): Promise<void> {
  const ids = claims.map(({ id }) => id);
  const held = claims.map(({ id, lease }) => `${id} ${lease}`);
  const payloadGone = claims.filter((claim) => claim.payloadGone).map(({ id }) => id);
  const [{ gone }] = await db.$queryRaw<[{ gone: string[] }]>`
    WITH freed AS (
      UPDATE queued_delivery SET claim = NULL WHERE id = ANY (${ids}::text[]) AND id || ' ' || claim = ANY (${held}::text[])
      RETURNING id, erased
    )
    SELECT ARRAY(SELECT id FROM freed WHERE erased OR id = ANY (${payloadGone}::text[])) AS gone`;
  if (gone.length > 0) await finishUnsignalled(db, Prisma.sql`id = ANY (${gone}::text[])`, CANCELED);
}
