import type { Tx } from "@/lib/db/client";
import type { InLine } from "@/lib/queue/changes/reorder";

const STEP_SIZE = 1_000;
/** Preparing a statement holds the event loop for a time that grows with its size. */
const STEPS_PER_INSERT = 10;

/** An event to queue again or, with `deliveryId`, a waiting delivery to make due. */
export interface Task {
  eventId: string;
  deliveryId?: string;
}

/** A bounded share of a recovery's work. With `places` alone, it moves deliveries that are already queued. */
export interface Step {
  eventIds: string[];
  deliveryIds: string[];
  places: Record<string, number>;
}

export interface Plan {
  steps: Step[];
  /** The first of the reserved places that the steps leave free, or null if the endpoint is not ordered. */
  nextPlace: number | null;
}

export function byEvent(a: { eventId: string }, b: { eventId: string }): number {
  return a.eventId < b.eventId ? -1 : Number(a.eventId > b.eventId);
}

export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/**
 * Cuts tasks into steps. Given `firstPlace`, it also puts the events and the deliveries in `line` in the order of
 * publication. The deliveries move first, from the back, and the events then fill the gaps. So the queue is in order
 * after every step, wherever the recovery is stopped.
 */
export function planSteps(tasks: Task[], firstPlace: number | null, line: InLine[] = []): Plan {
  const steps: Step[] = chunks(tasks, STEP_SIZE).map((share) => ({
    eventIds: share.filter((task) => !task.deliveryId).map((task) => task.eventId),
    deliveryIds: share.flatMap((task) => task.deliveryId ?? []),
    places: {},
  }));
  if (firstPlace === null || steps.length === 0) return { steps, nextPlace: firstPlace };

  const events = steps.flatMap((step) => step.eventIds.map((id) => ({ id, eventId: id, step })));
  const merged = [...asPublished(line).map((delivery) => ({ ...delivery, step: null })), ...events].sort(byEvent);
  const moves: [id: string, place: number][] = [];
  let inPlace = true;
  for (const [index, { id, step }] of merged.entries()) {
    inPlace &&= id === line[index]?.id;
    if (step) step.places[id] = firstPlace + index;
    else if (!inPlace) moves.push([id, firstPlace + index]);
  }
  const moving = chunks(moves.reverse(), STEP_SIZE).map((share) => ({
    eventIds: [],
    deliveryIds: [],
    places: Object.fromEntries(share),
  }));
  return { steps: [...moving, ...steps], nextPlace: firstPlace + merged.length };
}

/** First deliveries are in line as they were published, even where the clocks behind their ids disagree. */
function asPublished(line: InLine[]): InLine[] {
  let earliest: string | undefined;
  return line
    .toReversed()
    .map((delivery) => {
      if (delivery.replayed) return delivery;
      if (earliest === undefined || delivery.eventId < earliest) earliest = delivery.eventId;
      return { ...delivery, eventId: earliest };
    })
    .reverse();
}

export async function storeSteps(tx: Tx, recoveryId: string, steps: Step[], firstPosition = 0): Promise<void> {
  const rows = steps.map((step, index) => ({ recoveryId, position: firstPosition + index, ...step }));
  for (const data of chunks(rows, STEPS_PER_INSERT)) await tx.recoveryStep.createMany({ data });
}
