import { type Fleet, type Heartbeat, heartbeat } from "@/lib/queue/lanes/heartbeat";
import { reclaim } from "@/lib/queue/lanes/reclaim";
import { type Release, releaseLanes } from "@/lib/queue/lanes/release";
import { takeLanes } from "@/lib/queue/lanes/take";
import type { Runtime } from "@/lib/runtime/context";
import { loadEndpoints } from "./endpoint";
import { Lane, type LaneHost } from "./lane";

const HEARTBEAT_MS = 1_000;
const RECLAIM_MS = 3_000;
const CONTACT_MS = 5_000;
/** After an outage every worker looks dead. They get this long to reconnect and show that they are not. */
const GRACE_MS = 6_000;
/** An idle lane is kept for a while, because a publish to a held lane goes out without a claim. */
const LINGER_MS = 10_000;
/** How long a lane that was given up for fairness is left to the other workers. */
const YIELD_MS = 1_000;
const MAX_LANES = 20_000;
const TAKE_AT_ONCE = 500;

/** Decides which lanes this worker holds. Its calls never overlap, so its view and the database's cannot cross. */
export class LaneKeeper {
  readonly lanes = new Map<string, Lane>();
  private readonly yielding = new WeakSet<Lane>();
  private readonly yielded = new Map<string, number>();
  /** Leases that the database says are ours and that no lane here uses. */
  private unusedLeases: Release[] = [];
  private beatAt = Number.NEGATIVE_INFINITY;
  private reclaimAt = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly host: LaneHost,
    private readonly workerId: string,
  ) {}

  inContact(now: number): boolean {
    return now - this.beatAt < CONTACT_MS;
  }

  /** A statement failed, and may have used up wake-ups that never arrived. */
  reloadAll(): void {
    for (const lane of this.lanes.values()) lane.endpoint = null;
    this.reclaimAt = performance.now() + GRACE_MS;
  }

  async beatIfDue(worker: () => Heartbeat): Promise<void> {
    const now = performance.now();
    if (now - this.beatAt < HEARTBEAT_MS) return;
    const fleet = await heartbeat(this.runtime.pool, worker());
    this.checkLeases(fleet);
    this.beatAt = now;
    this.share(fleet);
    if (now < this.reclaimAt) return;
    this.reclaimAt = now + RECLAIM_MS;
    const freed = await reclaim(this.runtime.pool);
    if (freed > 0) this.runtime.log.warn({ lanes: freed }, "Took over from a worker that stopped reporting");
  }

  /** Takes lanes that have work and passes wake-ups on. Returns how many lanes it updated, and if more may wait. */
  async poll({ taking }: { taking: boolean }): Promise<{ updated: number; more: boolean }> {
    const asked = performance.now();
    for (const [id, until] of this.yielded) if (until < asked) this.yielded.delete(id);
    const limit = taking ? Math.min(TAKE_AT_ONCE, MAX_LANES - this.lanes.size) : 0;
    const updates = await takeLanes(this.runtime.pool, {
      workerId: this.workerId,
      except: [...this.yielded.keys()],
      limit,
    });
    const now = performance.now();
    let taken = 0;
    for (const { endpointId, lease, version, holdInMs, pacedInMs } of updates) {
      let lane = this.lanes.get(endpointId);
      if (lane?.lease !== lease) {
        lane?.close("lost");
        lane = new Lane(this.host, endpointId, lease);
        lane.throttle.holdUntil = holdInMs === null ? 0 : now + holdInMs;
        lane.throttle.pacedUntil = now + (pacedInMs ?? 0);
        this.lanes.set(endpointId, lane);
        taken++;
      }
      if (lane.endpoint?.version === version) lane.wake();
      else lane.endpoint = null;
    }
    await this.loadChanged();
    return { updated: updates.length, more: taken > 0 && taken === limit };
  }

  async releaseDone(): Promise<void> {
    const now = performance.now();
    const linger = this.lanes.size > MAX_LANES / 2 ? 0 : LINGER_MS;
    const done: Lane[] = [];
    for (const lane of this.lanes.values()) {
      if (now - lane.movedAt > linger && lane.isIdle(now)) lane.close();
      if (lane.state === "closing" && lane.isEmpty) done.push(lane);
    }
    const releases = done.map(({ endpointId, lease, throttle }) => ({
      endpointId,
      lease,
      pacedInMs: throttle.pacedUntil - now,
    }));
    if (releases.length + this.unusedLeases.length === 0) return;
    await releaseLanes(this.runtime.pool, [
      ...releases,
      ...this.unusedLeases.filter((unused) => !this.lanes.has(unused.endpointId)),
    ]);
    this.unusedLeases = [];
    for (const lane of done) {
      this.lanes.delete(lane.endpointId);
      if (this.yielding.has(lane)) this.yielded.set(lane.endpointId, now + YIELD_MS);
    }
    // A publish may have woken a closing lane here in place of telling the other workers.
    if (done.length > 0) this.runtime.wake.send();
  }

  private async loadChanged(): Promise<void> {
    const changed = [...this.lanes.values()].filter((lane) => lane.endpoint === null);
    if (changed.length === 0) return;
    const endpoints = await loadEndpoints(
      this.runtime,
      changed.map((lane) => lane.endpointId),
    );
    for (const endpoint of endpoints) this.lanes.get(endpoint.id)?.configure(endpoint);
  }

  private checkLeases({ leases }: Fleet): void {
    for (const lane of this.lanes.values()) {
      if (leases?.[lane.lease]) continue;
      lane.close("lost");
      this.lanes.delete(lane.endpointId);
    }
    this.unusedLeases = Object.entries(leases ?? {})
      .filter(([, endpointId]) => !this.lanes.has(endpointId))
      .map(([lease, endpointId]) => ({ endpointId, lease: Number(lease), pacedInMs: null }));
  }

  /** Gives up what this worker holds beyond an even share, starting with the lanes that can close soonest. */
  private share({ others, lanesOfOthers }: Fleet): void {
    const open = [...this.lanes.values()].filter((lane) => lane.state === "open");
    const excess = open.length - Math.ceil((this.lanes.size + lanesOfOthers) / (others + 1));
    if (excess <= 0) return;
    for (const lane of open.sort((a, b) => b.movedAt - a.movedAt).slice(0, excess)) {
      this.yielding.add(lane);
      lane.close();
    }
  }
}
