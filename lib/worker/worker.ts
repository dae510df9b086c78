import { setTimeout as sleep } from "node:timers/promises";
import type { Runtime } from "@/lib/runtime/context";
import {
  createSendingSettingsReader,
  outcomeDifferences,
  ownSendingSettings,
  type SendingSettings,
  withSendingSettings,
} from "@/lib/runtime/installation/sending";
import { Refusal } from "@/lib/schemas/errors";
import { Alarm } from "./alarm";
import { watchBusyConnections } from "./busy-connections";
import { Dispatcher, type DispatchTally } from "./dispatcher";
import { createErrorLog } from "./error-log";
import { UPKEEP_JOBS } from "./upkeep";

/** A step of upkeep that outlasts the dispatcher by this long is waiting on a silent database. It is safe to cut short. */
const UPKEEP_PATIENCE_MS = 5_000;
/** How often a worker looks whether a server has started with other settings. */
const FOLLOW_MS = 1_000;
const NO_SERVER = "Waiting for a server to start on this database, as its settings decide how to send";

/** Dispatches and does the upkeep, under the settings of the server that started last, until it is stopped. */
export function startWorker(own: Runtime, kind: "serve" | "worker"): { stop(): Promise<void> } {
  const hangUp = watchBusyConnections(own.pool);
  const logError = createErrorLog(own.log, "Upkeep");
  const readNewSettings = createSendingSettingsReader(own);
  const jobs: { alarm: Alarm; done: Promise<void> }[] = [];
  const retiring: Promise<void>[] = [];
  let runtime = own;
  let dispatcher: Dispatcher | undefined;
  let saidWaiting = false;
  let stopping = false;

  function repeat(everyMs: number, step: () => Promise<unknown>): void {
    const alarm = new Alarm();
    async function loop(): Promise<void> {
      while (!stopping) if (!(await step().catch(logError))) await alarm.wait(everyMs);
    }
    jobs.push({ alarm, done: loop() });
  }

  function retireDispatcher(): void {
    if (dispatcher) retiring.push(dispatcher.stop().then(runtime.close));
  }

  /** New settings get a new dispatcher, so that no endpoint or connection keeps what the former ones allowed. */
  function follow(settings: SendingSettings): void {
    const differing = outcomeDifferences(ownSendingSettings(own.settings), settings);
    if (differing.length > 0) own.log.info(`Following the server that started last in ${differing.join(" and ")}`);
    const isFirst = !dispatcher;
    retireDispatcher();
    runtime = withSendingSettings(own, settings);
    dispatcher = new Dispatcher(runtime, kind);
    if (isFirst) for (const job of UPKEEP_JOBS) repeat(job.everyMs, () => job.run(runtime));
  }

  repeat(FOLLOW_MS, async () => {
    const settings = await readNewSettings();
    if (settings && !stopping) follow(settings);
    if (settings || dispatcher || saidWaiting) return;
    saidWaiting = true;
    own.log.warn(NO_SERVER);
  });

  return {
    async stop() {
      if (!stopping) retireDispatcher();
      stopping = true;
      for (const { alarm } of jobs) alarm.ring();
      await Promise.all(retiring);
      const patience = setTimeout(hangUp, UPKEEP_PATIENCE_MS);
      await Promise.all(jobs.map(({ done }) => done));
      clearTimeout(patience);
    },
  };
}

/**
 * Does all the background work that is due, or as much as `maxSeconds` allows, and finishes what it started.
 * It ends early if a server starts with other settings.
 */
export async function runUntilIdle(own: Runtime, { maxSeconds }: { maxSeconds: number }): Promise<DispatchTally> {
  const readNewSettings = createSendingSettingsReader(own);
  const settings = await readNewSettings();
  if (!settings) throw new Refusal("service_unavailable", NO_SERVER);
  const runtime = withSendingSettings(own, settings);
  const dispatcher = new Dispatcher(runtime, "route");
  const timer = new AbortController();
  const pause = (ms: number) => sleep(ms, true, timer).catch(() => false);
  async function settingsChange(): Promise<void> {
    // The dispatcher reports a database that is away.
    while (await pause(FOLLOW_MS)) if (await readNewSettings().catch(() => null)) return;
  }
  let timeIsUp = false;
  const deadline = Promise.race([pause(maxSeconds * 1000), settingsChange()]).then(() => {
    timeIsUp = true;
    return dispatcher.stop().then(runtime.close);
  });
  try {
    // Attempts can make upkeep due, such as an alert, and upkeep can queue deliveries.
    for (let more = true; more && !timeIsUp; ) {
      const { attempted } = dispatcher.tally;
      more = false;
      for (const job of UPKEEP_JOBS) if (await job.run(runtime)) more = true;
      if (!more) await Promise.race([dispatcher.idle(), deadline]);
      more ||= dispatcher.tally.attempted > attempted;
    }
  } finally {
    timer.abort();
    await deadline;
  }
  return dispatcher.tally;
}
