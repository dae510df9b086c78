import { setTimeout as sleep } from "node:timers/promises";
import type { Runtime } from "@/lib/services/context";
import { Alarm } from "./alarm";
import { watchBusyConnections } from "./busy-connections";
import { CHORES } from "./chores";
import { Dispatcher, type Tally } from "./dispatcher";
import { createTroubleLog } from "./trouble-log";

/** A step of upkeep that outlasts the dispatcher by this long is waiting on a silent database. It is safe to cut short. */
const UPKEEP_PATIENCE_MS = 5_000;

/** Dispatches and does the upkeep until it is stopped. */
export function startWorker(runtime: Runtime, kind: "serve" | "worker"): { stop(): Promise<void> } {
  const hangUp = watchBusyConnections(runtime.pool);
  const dispatcher = new Dispatcher(runtime, kind);
  const trouble = createTroubleLog(runtime.log, "Upkeep");
  let stopping = false;
  const jobs = CHORES.map((job) => {
    const alarm = new Alarm();
    async function repeat(): Promise<void> {
      while (!stopping) {
        const more = await job.run(runtime).catch(trouble);
        if (!more) await alarm.wait(job.everyMs);
      }
    }
    return { alarm, done: repeat() };
  });
  return {
    async stop() {
      stopping = true;
      for (const { alarm } of jobs) alarm.ring();
      await dispatcher.stop();
      const patience = setTimeout(hangUp, UPKEEP_PATIENCE_MS);
      await Promise.all(jobs.map(({ done }) => done));
      clearTimeout(patience);
    },
  };
}

/** Does all the background work that is due, or as much as `maxSeconds` allows, and finishes what it started. */
export async function runUntilIdle(runtime: Runtime, { maxSeconds }: { maxSeconds: number }): Promise<Tally> {
  const dispatcher = new Dispatcher(runtime, "route");
  const timer = new AbortController();
  let timeIsUp = false;
  const deadline = sleep(maxSeconds * 1000, undefined, timer).then(
    () => {
      timeIsUp = true;
      return dispatcher.stop();
    },
    () => dispatcher.stop(),
  );
  try {
    // Attempts can make upkeep due, such as an alert, and upkeep can queue deliveries.
    for (let more = true; more && !timeIsUp; ) {
      const { attempted } = dispatcher.tally;
      more = false;
      for (const job of CHORES) if (await job.run(runtime)) more = true;
      if (!more) await Promise.race([dispatcher.idle(), deadline]);
      more ||= dispatcher.tally.attempted > attempted;
    }
  } finally {
    timer.abort();
    await deadline;
  }
  return dispatcher.tally;
}
