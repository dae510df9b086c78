// An ordered endpoint is sent its deliveries by sequence number. A place is such a number that a recovery has chosen.
import { type Db, type Tx, transaction } from "@/lib/db/client";

/** More than a recovery can count within the time that a transaction has. */
const PLACES = 10_000_000;
/** Left to the publishes that draw a number between the two halves of the statement below. */
const MARGIN = 1_000_000;

/** Sets aside a run of places, behind every delivery so far and ahead of every later one, and returns the first. */
export function reservePlaces(db: Db): Promise<number> {
  return transaction(db, async (tx) => {
    // Two at once could set the sequence back.
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('hookwell places'), hashtext(current_schema()))`;
    const [{ end }] = await tx.$queryRaw<[{ end: bigint }]>`
      SELECT setval('queued_delivery_seq_seq', nextval('queued_delivery_seq_seq') + ${MARGIN + PLACES}) AS "end"`;
    return Number(end) - PLACES;
  });
}

export interface InLine {
  id: string;
  eventId: string;
  replayed: boolean;
}

/** An endpoint's unfinished deliveries that are above its cutoff and ahead of a place, in the order they would go. */
export function readLine(tx: Tx, endpoint: { id: string; cutoffSeq: number }, before: number): Promise<InLine[]> {
  return tx.$queryRaw<InLine[]>`
    SELECT id, event_id AS "eventId", replayed FROM queued_delivery
    WHERE endpoint_id = ${endpoint.id} AND seq > ${endpoint.cutoffSeq} AND seq < ${before} ORDER BY seq`;
}

/** Moves those of the deliveries that are still unfinished to their places. */
export async function moveToPlaces(tx: Tx, places: Record<string, number>): Promise<void> {
  const ids = Object.keys(places);
  const move = (): Promise<number> => tx.$executeRaw`
    UPDATE queued_delivery SET seq = (${JSON.stringify(places)}::jsonb ->> id)::bigint WHERE id = ANY (${ids}::text[])`;
  // Recording a failed attempt writes the delivery anew, which a statement that ran at that moment does not see.
  if ((await move()) < ids.length) await move();
}
