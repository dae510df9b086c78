import type { Window } from "./checker";

const TICK_MS = 20;
/** A timer that is later than this shows that the process was not running, or was busy with one thing. */
const LATE_MS = 50;

/** Notes when this process, which runs the receivers, could not have seen a request arrive. */
export function watchStalls(): { stalls: Window[]; stopWatching(): void } {
  const stalls: Window[] = [];
  let due = Date.now() + TICK_MS;
  const timer = setInterval(() => {
    const now = Date.now();
    if (now - due > LATE_MS) stalls.push({ from: due, to: now });
    due = now + TICK_MS;
  }, TICK_MS);
  return { stalls, stopWatching: () => clearInterval(timer) };
}
