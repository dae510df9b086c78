import type { AttemptResult, Settlement } from "@/lib/queue/attempts/settle";
import type { HealthChange } from "@/lib/queue/attempts/settle-health";
import type { MinuteTotal } from "@/lib/queue/attempts/settle-totals";
import type { LaneEndpoint } from "@/lib/worker/lanes/endpoint";
import type { Lane } from "@/lib/worker/lanes/lane";

export interface Finished extends AttemptResult {
  lane: Lane;
  endpoint: LaneEndpoint;
  eventType: string;
}

/** Up to this many rows are cheap enough to write with every batch of results. */
const FEW_ROWS = 8;
const FLUSH_MS = 1_500;
const SLOW_SHARE_OF_TIMEOUT = 0.8;

/**
 * Adds attempts up into totals and health changes. With many busy endpoints, writing those rows for every batch would
 * cost more than the results do, so the part that no rule depends on waits: totals, and a success after a success.
 */
export class Ledger {
  private readonly totals = new Map<string, MinuteTotal>();
  private readonly changes = new Map<Lane, HealthChange>();
  private readonly urgent = new Set<Lane>();
  /** Lanes for which the database already has a success as the latest word. */
  private readonly knownHealthy = new WeakSet<Lane>();
  private flushedAt = 0;

  get isEmpty(): boolean {
    return this.totals.size + this.changes.size === 0;
  }

  add(result: Finished): void {
    this.addToTotal(result);
    this.addToHealth(result);
  }

  /** What the next statement should write. */
  take(now: number, everything: boolean): Omit<Settlement, "results"> {
    const flush = everything || this.totals.size <= FEW_ROWS || now - this.flushedAt > FLUSH_MS;
    const health = [...(flush ? this.changes.keys() : this.urgent)].map((lane) => {
      const change = this.changes.get(lane) as HealthChange;
      this.changes.delete(lane);
      return change;
    });
    this.urgent.clear();
    if (!flush) return { health, totals: [] };
    const totals = [...this.totals.values()];
    this.totals.clear();
    this.flushedAt = now;
    return { health, totals };
  }

  private addToTotal({ endpoint, eventType, deliveryId, attempt }: Finished): void {
    const { at, cause, durationMs, statusCode } = attempt;
    const key = `${endpoint.id} ${eventType} ${cause} ${Math.floor(at / 60_000)}`;
    let total = this.totals.get(key);
    if (!total) {
      const zero = { count: 0, durationSumMs: 0, durationMaxMs: 0, slowCount: 0, firstAt: at, lastAt: at };
      total = {
        environment: endpoint.environment,
        endpointId: endpoint.id,
        eventType,
        cause,
        ...zero,
        sampleDeliveryId: deliveryId,
      };
      this.totals.set(key, total);
    }
    total.count++;
    total.durationSumMs += durationMs;
    total.durationMaxMs = Math.max(total.durationMaxMs, durationMs);
    if (statusCode !== null && durationMs > endpoint.timeoutSeconds * 1000 * SLOW_SHARE_OF_TIMEOUT) total.slowCount++;
    total.firstAt = Math.min(total.firstAt, at);
    if (at >= total.lastAt) {
      total.lastAt = at;
      total.sampleDeliveryId = deliveryId;
    }
  }

  private addToHealth({ lane, attempt, ownFailure }: Finished): void {
    let change = this.changes.get(lane);
    if (!change) {
      const { endpointId, lease } = lane;
      change = {
        endpointId,
        lease,
        success: null,
        firstFailure: null,
        lastFailure: null,
        receiverFailed: false,
        holdUntil: null,
      };
      this.changes.set(lane, change);
    }
    if (attempt.cause === null) {
      change.success = attempt;
      change.firstFailure = null;
      change.receiverFailed = false;
      if (!this.knownHealthy.has(lane)) this.urgent.add(lane);
      this.knownHealthy.add(lane);
      return;
    }
    // A slow failure that began before the latest success is no sign of an outage.
    if (attempt.at >= (lane.lastSuccess?.at ?? 0)) {
      change.firstFailure ??= attempt;
      change.receiverFailed ||= !ownFailure;
    }
    if (attempt.statusCode === 429) change.holdUntil = lane.throttle.holdUntil || null;
    change.lastFailure = attempt;
    this.knownHealthy.delete(lane);
    this.urgent.add(lane);
  }
}
