import { randomInt } from "node:crypto";

export type IdPrefix = "wh" | "evt" | "del" | "rec" | "key" | "aud" | "wrk" | "usr";

const TIME_DIGITS = 9;
const LAST_TIME = 36 ** TIME_DIGITS - 1;
const COUNTER_DIGITS = 4;

let lastTime = 0;
let stem = "";
let counter = 0;

function digits(value: number, length: number): string {
  return value.toString(36).padStart(length, "0");
}

/** A millisecond, 46 random bits and a counter, in base 36. One process's ids always rise. */
export function newId(prefix: IdPrefix): string {
  const now = Date.now();
  if (now > lastTime || counter === 36 ** COUNTER_DIGITS) {
    lastTime = Math.max(now, lastTime + 1);
    stem = digits(lastTime, TIME_DIGITS) + digits(randomInt(36 ** 9), 9);
    counter = 0;
  }
  return `${prefix}_${stem}${digits(counter++, COUNTER_DIGITS)}`;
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
