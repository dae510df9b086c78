import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { isDatabaseAway } from "@/lib/db/errors";
import { type Settlement, settle } from "@/lib/queue/attempts/settle";
import type { Runtime } from "@/lib/runtime/context";
import { disableFailingEndpoints } from "@/lib/services/endpoints/auto-disable";
import { type Finished, Ledger } from "./ledger";

const GATHER_MS = 50;
const BATCH_SIZE = 2_000;
const MAX_WAITING = 10_000;
const RETRY_MS = 250;
const DEADLOCK = "40P01";

interface Batch extends Settlement {
  results: Finished[];
}

/** Stores results in batches. It keeps them through an outage, so that nothing is sent twice without need. */
export class Recorder {
  private readonly ledger = new Ledger();
  private waiting: Finished[] = [];
  private running: Promise<void> | undefined;
  private hurry: (() => void) | undefined;
  private urgent = false;
  private wroteAt = 0;
  private failing = false;
  private abandoned = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** While this is true, an attempt could not be recorded soon, so none should start. */
  get isBehind(): boolean {
    return this.failing || this.waiting.length > MAX_WAITING;
  }

  add(result: Finished): void {
    this.waiting.push(result);
    // An ordered lane cannot go on until its result is stored.
    if (result.endpoint.ordered) {
      this.urgent = true;
      this.hurry?.();
    }
    this.running ??= this.run();
  }

  /** Writes what the ledger held back, if no results have come to carry it. */
  tick(now: number): void {
    if (!this.ledger.isEmpty && now - this.wroteAt > 4 * GATHER_MS) this.running ??= this.run();
  }

  async flush(): Promise<void> {
    await this.running;
    if (!this.ledger.isEmpty) this.running ??= this.run();
    await this.running;
  }

  /** Stops waiting for a database that is away. What was not stored will be attempted again. */
  abandon(): void {
    this.abandoned = true;
  }

  private async run(): Promise<void> {
    do {
      await this.gather();
      const taken = this.waiting.splice(0, BATCH_SIZE);
      const results = taken.filter(({ lane }) => lane.state !== "lost");
      for (const result of results) this.ledger.add(result);
      this.wroteAt = performance.now();
      const exhausted = await this.write({ results, ...this.ledger.take(this.wroteAt, taken.length === 0) });
      if (exhausted.length > 0) await disableFailingEndpoints(this.runtime, exhausted).catch(this.onError);
      for (const { lane, retryAt } of taken) lane.recorded(retryAt);
    } while (this.waiting.length > 0);
    this.running = undefined;
  }

  private async gather(): Promise<void> {
    const wait = this.wroteAt + GATHER_MS - performance.now();
    if (wait > 0 && !this.urgent && this.waiting.length < BATCH_SIZE) {
      await new Promise<void>((resolve) => {
        this.hurry = resolve;
        setTimeout(resolve, wait);
      });
    }
    await nextTurn();
    this.urgent = false;
  }

  private async write(batch: Batch): Promise<string[]> {
    while (!this.abandoned) {
      try {
        const exhausted = await settle(this.runtime.pool, batch);
        this.failing = false;
        return exhausted;
      } catch (error) {
        this.onError(error);
        this.failing = isDatabaseAway(error);
        if (!this.failing && (error as { code?: string }).code !== DEADLOCK) return this.writeInHalves(batch);
        await sleep(RETRY_MS);
      }
    }
    return [];
  }

  /** The database refused the statement. One bad row must not cost its neighbours their results. */
  private async writeInHalves({ results, health, totals }: Batch): Promise<string[]> {
    if (results.length <= 1 && health.length + totals.length === 0) {
      results[0]?.lane.close();
      return [];
    }
    if (results.length === 0) return [];
    const half = results.length >> 1;
    const first = await this.write({ results: results.slice(0, half), health, totals });
    return [...first, ...(await this.write({ results: results.slice(half), health: [], totals: [] }))];
  }
}
