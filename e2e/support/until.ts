import { setTimeout as sleep } from "node:timers/promises";

/** Waits on a condition, for code that also runs outside the test runner. */
export async function until(what: string, condition: () => Promise<unknown>, limitMs = 120_000): Promise<void> {
  const deadline = Date.now() + limitMs;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Waited ${limitMs / 1000} s in vain for ${what}`);
    await sleep(100);
  }
}
