import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { newId } from "@/lib/platform/ids";
import type { Claim } from "@/lib/queue/attempts/give-back";
import type { Job } from "@/lib/queue/attempts/job";
import { sweepCutOff } from "@/lib/queue/changes/cutoff";
import { removeWorker, type WorkerKind } from "@/lib/queue/lanes/heartbeat";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Runtime } from "@/lib/runtime/context";
import { Alarm } from "./alarm";
import { attempt } from "./attempt";
import { createErrorLog } from "./error-log";
import { Capacity } from "./lanes/capacity";
import { Claimer } from "./lanes/claimer";
import type { LaneEndpoint } from "./lanes/endpoint";
import { LaneKeeper } from "./lanes/keeper";
import type { Lane, LaneHost } from "./lanes/lane";
import { Returner } from "./lanes/returner";
import { Recorder } from "./results/recorder";

export interface DispatchTally {
  attempted: number;
  succeeded: number;
  failed: number;
}

/** Also the longest that a change to an endpoint, or a due retry, goes unnoticed when no signal arrives. */
const TICK_MS = 250;
/** Used in place of the tick while someone waits for the dispatcher to finish. */
const HURRIED_TICK_MS = 10;
/** How long a stopping worker waits for the database to take its last results. */
const STOP_PATIENCE_MS = 10_000;

/** Holds lanes, feeds them from the queue, and records what they send. */
export class Dispatcher implements LaneHost {
  readonly capacity = new Capacity();
  readonly tally: DispatchTally = { attempted: 0, succeeded: 0, failed: 0 };
  readonly logError: (error: unknown) => void;
  private readonly id = newId("wrk");
  private readonly name = `${hostname()}:${process.pid}`;
  private readonly alarm = new Alarm();
  private readonly keeper: LaneKeeper;
  private readonly claimer: Claimer;
  private readonly recorder: Recorder;
  private readonly returner: Returner;
  private readonly running: Promise<void>;
  private onIdle: (() => void) | undefined;
  private sweeping = false;
  private stopped = false;
  private inFlight = 0;

  constructor(
    private readonly runtime: Runtime,
    private kind: WorkerKind,
  ) {
    this.logError = createErrorLog(runtime.log, "Dispatch");
    this.keeper = new LaneKeeper(runtime, this, this.id);
    this.claimer = new Claimer(runtime, this);
    this.returner = new Returner(runtime.db);
    this.recorder = new Recorder(runtime, this.logError);
    if (kind !== "route") runtime.intake.findLane = (endpointId) => this.keeper.lanes.get(endpointId);
    this.running = this.run();
  }

  mayStart(now: number): boolean {
    return this.keeper.inContact(now) && !this.recorder.isBehind;
  }

  attempt(lane: Lane, endpoint: LaneEndpoint, job: Job): void {
    this.inFlight++;
    void attempt(this.runtime, this.name, lane, endpoint, job).then((result) => {
      this.inFlight--;
      this.tally.attempted++;
      this.tally[result.attempt.cause === null ? "succeeded" : "failed"]++;
      this.recorder.add(result);
      lane.finished(job, result.attempt, performance.now());
    });
  }

  requestClaim(lane: Lane): void {
    this.claimer.requestClaim(lane);
  }

  giveBack(claims: Claim[]): Promise<void> {
    return this.returner.giveBack(claims);
  }

  /** Resolves once nothing is due or in flight. */
  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.onIdle = resolve;
      this.alarm.ring();
    });
  }

  /** Finishes and records the attempts in flight, and gives everything else back. */
  async stop(): Promise<void> {
    this.kind = "stopping";
    this.alarm.ring();
    for (const lane of this.keeper.lanes.values()) lane.close();
    while (this.inFlight > 0) await sleep(HURRIED_TICK_MS);
    const patience = setTimeout(() => {
      this.stopped = true;
      this.recorder.abandon();
    }, STOP_PATIENCE_MS);
    await this.recorder.flush();
    await this.running;
    clearTimeout(patience);
    await removeWorker(this.runtime.db, this.id).catch(this.logError);
  }

  private async run(): Promise<void> {
    const stopListening = this.kind === "route" ? undefined : this.runtime.wake.listen(() => this.alarm.ring());
    while (!this.stopped) {
      let pause = this.onIdle || this.kind === "stopping" ? HURRIED_TICK_MS : TICK_MS;
      await this.tick().catch((error) => {
        this.logError(error);
        this.keeper.reloadAll();
        pause = TICK_MS;
      });
      if (!this.stopped) await this.alarm.wait(pause);
    }
    stopListening?.();
  }

  private async tick(): Promise<void> {
    const { keeper, id, name } = this;
    const { onIdle } = this;
    const wasIdle = onIdle !== undefined && this.allIdle();
    await keeper.beatIfDue(() => ({ id, name, kind: this.kind, inFlight: this.inFlight }));
    const { updated, more } = await keeper.poll({ taking: this.kind !== "stopping" });
    if (more) this.alarm.ring();

    const now = performance.now();
    const lanes = [...keeper.lanes.values()];
    if (this.kind === "stopping") for (const lane of lanes) lane.close();
    // When the worker is short of room, the lane that has waited longest gets it.
    for (const lane of lanes.filter((lane) => !lane.isIdle(now)).sort((a, b) => a.movedAt - b.movedAt))
      lane.advance(now);
    this.sweep(lanes);
    this.recorder.tick(now);
    if (this.kind === "stopping" && this.inFlight === 0) await this.recorder.flush();
    await keeper.releaseDone();

    this.stopped ||= this.kind === "stopping" && keeper.lanes.size === 0;
    // Idle before a poll that brought nothing: then no earlier work can still be on its way.
    if (wasIdle && updated === 0 && this.allIdle()) {
      this.onIdle = undefined;
      onIdle();
    }
  }

  private allIdle(): boolean {
    const now = performance.now();
    return [...this.keeper.lanes.values()].every((lane) => lane.state === "open" && lane.isIdle(now));
  }

  /** Ends deliveries under a cutoff, a step at a time and each lane in turn, so that sending goes on meanwhile. */
  private sweep(lanes: Lane[]): void {
    if (this.sweeping) return;
    const [lane] = lanes
      .filter((lane) => lane.needsSweep && lane.state === "open")
      .sort((a, b) => a.sweptAt - b.sweptAt);
    if (!lane) return;
    this.sweeping = true;
    lane.needsSweep = false;
    lane.sweptAt = performance.now();
    const step = queueTransaction(this.runtime, (tx) => sweepCutOff(tx, lane.endpointId)).then((more) => {
      lane.needsSweep ||= more;
    });
    lane.trackWrite(
      step.finally(() => {
        this.sweeping = false;
        this.alarm.ring();
      }),
    );
  }
}
