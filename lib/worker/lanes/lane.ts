import type { ClaimRequest, ClaimResult } from "@/lib/queue/attempts/claim";
import type { Claim } from "@/lib/queue/attempts/give-back";
import { type Job, type LocalLane, START_WITHIN_MS } from "@/lib/queue/attempts/job";
import type { Outcome } from "@/lib/schemas/attempt";
import { type Capacity, SHARE } from "./capacity";
import type { LaneEndpoint } from "./endpoint";
import { Throttle } from "./throttle";

/** What a lane needs from its dispatcher. */
export interface LaneHost {
  capacity: Capacity;
  mayStart(now: number): boolean;
  /** Makes the attempt, then calls `finished` and, once the result is stored, `recorded`. */
  attempt(lane: Lane, endpoint: LaneEndpoint, job: Job): void;
  /** Asks for a claim. */
  requestClaim(lane: Lane): void;
  giveBack(claims: Claim[]): Promise<void>;
  logError(error: unknown): void;
}

const MIN_CLAIM = 4;
const MAX_CLAIM = 500;

/**
 * One endpoint's deliveries, while this worker holds its lease. A delivery passes through `incoming`, `ready`, `active`
 * and `unrecorded`. As no other worker sends to the endpoint, concurrency, rate and order are exact.
 */
export class Lane implements LocalLane {
  /** A closing lane finishes what it started and is then released. A lost one's results are thrown away. */
  state: "open" | "closing" | "lost" = "open";
  /** Null until loaded, and while a change is being loaded. */
  endpoint: LaneEndpoint | null = null;
  readonly throttle = new Throttle();
  /** When the queue next has something to claim, on `performance.now()`'s clock. */
  dueAt = 0;
  /** Deliveries under the endpoint's cutoff may be waiting to be ended. */
  needsSweep = false;
  sweptAt = 0;
  lastSuccess: Pick<Outcome, "at" | "facts"> | null = null;
  movedAt = performance.now();
  active = 0;
  private tenant = "";
  private ready: Job[] = [];
  private incoming = 0;
  private unrecorded = 0;
  private pendingWrites = 0;
  private claiming = false;
  private claimSize = MIN_CLAIM;
  /** The latest claim left due deliveries behind. */
  private hasBacklog = true;
  /** The size of a payload that the latest claim had to leave, for which the lane awaits room. */
  private awaitedBytes = 0;
  private paceTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: LaneHost,
    readonly endpointId: string,
    readonly lease: number,
  ) {}

  /** Nothing of the lane's is in this process. */
  get isEmpty(): boolean {
    return this.incoming + this.ready.length + this.active + this.unrecorded + this.pendingWrites === 0;
  }

  /** Nothing is in this process, and nothing in the queue could be sent now. */
  isIdle(now: number): boolean {
    if (!this.isEmpty || this.needsSweep || this.endpoint === null) return false;
    return this.endpoint.target === null || now < Math.max(this.dueAt, this.throttle.holdUntil);
  }

  configure(endpoint: LaneEndpoint): void {
    if (this.throttle.condition === "unknown") this.throttle.recall(endpoint.health);
    this.throttle.adoptRate(endpoint);
    this.lastSuccess ??= endpoint.health.lastSuccess;
    this.tenant = endpoint.tenant;
    this.endpoint = endpoint;
    // What was claimed under the old settings may now be paused, cut off or out of order.
    this.giveBackReady();
    this.wake();
  }

  wake(): void {
    this.dueAt = 0;
    this.awaitedBytes = 0;
    this.needsSweep ||= (this.endpoint?.cutoffSeq ?? 0) > 0;
    this.advance(performance.now());
  }

  reserve(bytes: number): boolean {
    const now = performance.now();
    const room = this.room(now, bytes);
    if (room <= 0 || this.endpoint?.ordered) return false;
    // A new delivery may pass a few that are in the queue, if it leaves them room. Otherwise a lane under steady
    // traffic would never get back from claiming. It may not pass a backlog.
    const passes = this.claiming || this.dueAt <= now;
    if (passes && (this.hasBacklog || room <= this.incoming + this.ready.length)) return false;
    this.incoming++;
    this.host.capacity.add(this.tenant, 1, bytes);
    return true;
  }

  unreserve(bytes: number): void {
    this.incoming--;
    this.host.capacity.add(this.tenant, -1, -bytes);
  }

  receive(job: Job): void {
    const now = performance.now();
    if (this.ready.length === 0) this.movedAt = now;
    this.incoming--;
    this.ready.push(job);
    if (this.endpoint?.ordered) this.giveBackReady();
    this.advance(now);
  }

  /** Sets room aside for a claim, and says for how many deliveries and of what size. Null if there is none. */
  beginClaim(): Pick<ClaimRequest, "count" | "largestBytes"> | null {
    const now = performance.now();
    const count = this.claiming ? 0 : Math.min(this.room(now, this.awaitedBytes), this.claimSize);
    if (count <= 0) return null;
    const largestBytes = this.host.capacity.largestFor(this.tenant, this.share(now, this.awaitedBytes));
    this.claiming = true;
    this.dueAt = Number.POSITIVE_INFINITY;
    this.incoming += count;
    this.host.capacity.add(this.tenant, count, 0);
    return { count, largestBytes };
  }

  /** `claimedFor` is the endpoint as it was when the claim began. */
  endClaim(
    count: number,
    { jobs, tooLargeBytes, nextInMs }: Omit<ClaimResult, "payloadGone">,
    claimedFor: LaneEndpoint,
  ): void {
    const now = performance.now();
    const bytes = jobs.reduce((sum, job) => sum + job.event.data.length, 0);
    if (jobs.length > 0 && this.ready.length === 0) this.movedAt = now;
    this.claiming = false;
    this.hasBacklog = nextInMs === 0;
    this.awaitedBytes = tooLargeBytes;
    this.claimSize = Math.min(MAX_CLAIM, Math.max(MIN_CLAIM, 4 * jobs.length));
    this.incoming -= count;
    this.host.capacity.add(this.tenant, jobs.length - count, bytes);
    this.ready.push(...jobs);
    if (nextInMs !== null) this.dueAt = Math.min(this.dueAt, now + nextInMs);
    if (claimedFor !== this.endpoint) this.giveBackReady();
    this.advance(now);
  }

  finished(job: Job, outcome: Outcome, now: number): void {
    this.active--;
    this.unrecorded++;
    this.movedAt = now;
    this.host.capacity.add(this.tenant, -1, -job.event.data.length);
    this.throttle.note(outcome, now);
    if (outcome.cause === null) this.lastSuccess = outcome;
    // A hanging lane waits for the next tick, where those that have waited longest go first.
    if (this.throttle.condition !== "hanging") this.advance(now);
  }

  recorded(retryAt: number | null): void {
    this.unrecorded--;
    if (retryAt !== null) {
      this.dueAt = Math.min(this.dueAt, retryAt);
      this.needsSweep ||= (this.endpoint?.cutoffSeq ?? 0) > 0;
    }
    if (this.endpoint?.ordered) this.wake();
  }

  /** Stops starting attempts. Once the lane is empty the dispatcher releases it, which voids its claims. */
  close(state: "closing" | "lost" = "closing"): void {
    if (this.state !== "lost") this.state = state;
    this.giveBackReady();
  }

  /** Runs a write for this lane and holds the lane until it ends. If it fails, the lane's claims are in doubt. */
  trackWrite(write: Promise<void>): void {
    this.pendingWrites++;
    write
      .catch((error) => {
        this.host.logError(error);
        this.close();
      })
      .finally(() => {
        this.pendingWrites--;
        this.advance(performance.now());
      });
  }

  /** Starts whatever may start, and asks for more if there is room. */
  advance(now: number): void {
    const { endpoint, throttle } = this;
    if (this.state !== "open" || endpoint?.target === null || now < throttle.holdUntil) {
      this.giveBackReady();
      return;
    }
    while (this.ready.length > 0 && this.startNext());
    // Waiting for as much room as there are jobs left makes for fewer, larger claims.
    if (this.dueAt <= now && !this.claiming && this.room(now, this.awaitedBytes) > this.ready.length)
      this.host.requestClaim(this);
  }

  /** Starts the first ready job if it may start, and says whether it did. If it has waited too long, all go back. */
  private startNext(): boolean {
    const { endpoint, throttle } = this;
    // The clock is read again because the starts before this one took time.
    const now = performance.now();
    if (now - (this.ready[0] as Job).readAt > START_WITHIN_MS) {
      throttle.forgetAnswers();
      this.giveBackReady();
      return false;
    }
    if (endpoint === null || this.active >= throttle.slots(endpoint) || !this.host.mayStart(now)) return false;
    const rate = throttle.rate(endpoint);
    const wait = rate === null ? 0 : throttle.takeTurn(rate, now);
    if (wait > 0) {
      this.advanceIn(wait);
      return false;
    }
    this.active++;
    this.movedAt = now;
    this.host.attempt(this, endpoint, this.ready.shift() as Job);
    return true;
  }

  private advanceIn(milliseconds: number): void {
    this.paceTimer ??= setTimeout(() => {
      this.paceTimer = undefined;
      this.advance(performance.now());
    }, milliseconds).unref();
  }

  /** How many more deliveries this lane should take, if the next has a payload of `nextBytes`. */
  private room(now: number, nextBytes: number): number {
    const { endpoint, throttle } = this;
    if (this.state !== "open" || !endpoint?.target || !this.host.mayStart(now)) return 0;
    if (endpoint.ordered && !this.isEmpty) return 0;
    const wanted = throttle.prefetchCount(endpoint, this.active, now) - this.incoming - this.ready.length;
    const share = this.share(now, nextBytes);
    const room = Math.min(wanted, this.host.capacity.room(this.tenant, share, nextBytes));
    return share > SHARE.moreWhileAnswering ? Math.min(room, 1) : room;
  }

  /** The share of the worker that this lane draws on. The higher ones give one delivery to a lane that has none. */
  private share(now: number, nextBytes: number): number {
    const { throttle } = this;
    const usual = throttle.isAnswering(now) ? SHARE.moreWhileAnswering : SHARE.unanswered;
    if (this.incoming + this.ready.length + this.active > 0 || throttle.condition === "hanging") return usual;
    if (this.host.capacity.room(this.tenant, usual, nextBytes) > 0) return usual;
    return throttle.condition === "healthy" ? SHARE.firstOfHealthy : SHARE.firstOfUnknown;
  }

  private giveBackReady(): void {
    if (this.ready.length === 0) return;
    const jobs = this.ready.splice(0);
    clearTimeout(this.paceTimer);
    this.paceTimer = undefined;
    for (const job of jobs) this.host.capacity.add(this.tenant, -1, -job.event.data.length);
    if (this.state === "lost") return;
    const claims = jobs.map(({ id }) => ({ id, lease: this.lease }));
    this.trackWrite(
      this.host.giveBack(claims).then(() => {
        this.dueAt = 0;
        this.needsSweep ||= (this.endpoint?.cutoffSeq ?? 0) > 0;
      }),
    );
  }
}
