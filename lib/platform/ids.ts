import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { databaseNow } from "./clock";

export type IdPrefix = "wh" | "evt" | "del" | "rec" | "key" | "aud" | "wrk" | "usr";

const TIME_DIGITS = 9;
const LAST_TIME = 36 ** TIME_DIGITS - 1;
const COUNTER_DIGITS = 4;
/** Ids wait for a clock that steps back this far. After a longer step their time was wrong, and they follow it. */
const SMALL_STEP_MS = 1_000;

let lastTime = 0;
let stem = "";
let counter = 0;

function digits(value: number, length: number): string {
  return value.toString(36).padStart(length, "0");
}

/** A millisecond on the database's clock, 46 random bits and a counter, in base 36. One process's ids rise. */
export function newId(prefix: IdPrefix): string {
  const now = databaseNow();
  if (lastTime - now > SMALL_STEP_MS) lastTime = 0;
  if (now > lastTime || counter === 36 ** COUNTER_DIGITS) {
    lastTime = Math.max(now, lastTime + 1);
    stem = digits(lastTime, TIME_DIGITS) + digits(randomInt(36 ** 9), 9);
    counter = 0;
  }
  return `${prefix}_${stem}${digits(counter++, COUNTER_DIGITS)}`;
}

/** Resolves once a new id's time would not lie ahead, as it does after a small step back. */
export async function untilIdsAreCurrent(): Promise<void> {
  const aheadMs = lastTime - databaseNow();
  if (aheadMs > SMALL_STEP_MS) lastTime = 0;
  else if (aheadMs > 0) await sleep(aheadMs + 1);
}

/** When the thing with this id was created. */
export function idTime(id: string): Date {
  const start = id.indexOf("_") + 1;
  return new Date(Number.parseInt(id.slice(start, start + TIME_DIGITS), 36));
}

/** Sorts above every id made before `time` and below every other, which turns a time range into an id range. */
export function idFloor(prefix: IdPrefix, time: Date | number): string {
  return `${prefix}_${digits(Math.min(Math.max(Math.floor(Number(time)), 0), LAST_TIME), TIME_DIGITS)}`;
}
