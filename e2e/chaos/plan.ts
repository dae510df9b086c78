import { hash } from "node:crypto";

export interface Options {
  seed: number;
  events: number;
  faults: number;
  /** Deletes one waiting delivery behind Hookwell's back, to show that the checker notices. */
  plantLoss?: boolean;
}

export const FAULT_KINDS = [
  "kill worker",
  "kill server",
  "freeze until taken over",
  "freeze briefly",
  "terminate worker",
  "terminate server",
  "restart database",
  "crash database",
  "cut connections",
  "silence connections",
  "pause and recover endpoint",
] as const;

export interface Fault {
  kind: (typeof FAULT_KINDS)[number];
  /** How long after its step begins. */
  afterMs: number;
  /** From 0 to 1: which of the possible victims it strikes. */
  aim: number;
}

/** A stretch of publishing, with at most one fault in the middle of it. Events are numbered from 0. */
export interface Step {
  firstEvent: number;
  events: number;
  /** Its first events go to the slowing endpoint, all at once. */
  opensWithBurst: boolean;
  fault: Fault | null;
}

export const STEP_MS = 1_500;
const MAX_STEP_EVENTS = 4_000;
/** The slowing endpoint needs about this many steps for a burst. */
const BURST_EVERY = 3;

/** A number from 0 to 1 that depends only on what it is given. */
export function roll(...labels: (string | number)[]): number {
  return hash("sha256", labels.join(" "), "buffer").readUInt32BE() / 2 ** 32;
}

export function pick<T>(items: readonly T[], aim: number): T {
  return items[Math.floor(aim * items.length)] as T;
}

/** Faults are dealt like cards: every kind comes once, in a shuffled order, before any comes again. */
function faultAt(seed: number, position: number): Fault {
  const round = Math.floor(position / FAULT_KINDS.length);
  const deck = FAULT_KINDS.toSorted((a, b) => roll(seed, round, a) - roll(seed, round, b));
  return {
    kind: deck[position % deck.length] as Fault["kind"],
    afterMs: STEP_MS * (0.3 + 0.5 * roll(seed, "after", position)),
    aim: roll(seed, "aim", position),
  };
}

export function planSteps({ seed, events, faults }: Options): Step[] {
  const count = Math.max(faults, Math.ceil(events / MAX_STEP_EVENTS));
  const boundary = (step: number): number => Math.floor((events * step) / count);
  return Array.from({ length: count }, (_, step) => ({
    firstEvent: boundary(step),
    events: boundary(step + 1) - boundary(step),
    opensWithBurst: step % BURST_EVERY === 0,
    fault: step < faults ? faultAt(seed, step) : null,
  }));
}
