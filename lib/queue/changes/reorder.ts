// An ordered endpoint is sent its deliveries by sequence number. A place is such a number that a recovery has chosen.
import type { Tx } from "@/lib/db/client";

/** How many deliveries one recovery can put in order. */
const PLACES = 100_000_000;
/** Left to the publishes that draw a number between the two halves of the statement below. */
const MARGIN = 1_000_000;

/** A sequence number that is behind every delivery so far, and ahead of every later one. */
export async function drawSeq(tx: Tx): Promise<number> {
  const [{ seq }] = await tx.$queryRaw<[{ seq: number }]>`SELECT nextval('queued_delivery_seq_seq')::float8 AS seq`;
  return seq;
}

/** Sets aside a run of places, behind every delivery so far and ahead of every later one. `end` is just past it. */
export async function reservePlaces(tx: Tx): Promise<{ first: number; end: number }> {
  // Two at once could set the sequence back.
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('hookwell places'), hashtext(current_schema()))`;
  const [{ end }] = await tx.$queryRaw<[{ end: number }]>`
    SELECT setval('queued_delivery_seq_seq', nextval('queued_delivery_seq_seq') + ${MARGIN + PLACES})::float8 AS "end"`;
  return { first: end - PLACES, end };
}

/** Moves those of the deliveries that are still unfinished to their places. */
export async function moveToPlaces(tx: Tx, places: Record<string, number>): Promise<void> {
  const ids = Object.keys(places);
  if (ids.length === 0) return;
  const move = (): Promise<number> => tx.$executeRaw`
    UPDATE queued_delivery SET seq = (${JSON.stringify(places)}::jsonb ->> id)::bigint WHERE id = ANY (${ids}::text[])`;
  // Recording a failed attempt writes the delivery anew, which a statement that ran at that moment does not see.
  if ((await move()) < ids.length) await move();
}
