import { setImmediate as nextTurn } from "node:timers/promises";
import { isDatabaseAway } from "@/lib/db/errors";
import { Refusal } from "@/lib/schemas/errors";
import { Matching, type Publication } from "./publication";
import type { PublishWriter } from "./publish-writer";
import type { TenantRoutes } from "./router";

const MAX_BATCH_DELIVERIES = 100_000;
/** Matching lets other work run this often. */
const STEP_MS = 5;
/** After this many, a publish that has very many filters to try lets the next tenant go first. */
const STEPS_IN_TURN = 20;

/**
 * Commits the publishes that would hold a group up, beside the groups and each in a statement of its own.
 * They go one at a time, which bounds their memory, and tenants take turns.
 */
export class LargePublishes {
  waitingBytes = 0;
  writing: Promise<void> | undefined;
  /** By the tenant of the first event. The first tenant's turn is next. */
  private readonly waiting = new Map<TenantRoutes | undefined, Matching[]>();

  constructor(
    private readonly writer: PublishWriter,
    private readonly refresh: (tenants: TenantRoutes[]) => Promise<void>,
  ) {}

  add(publication: Publication): void {
    const tenant = publication.entries[0]?.routes;
    const line = this.waiting.get(tenant) ?? [];
    line.push(new Matching(publication));
    this.waiting.set(tenant, line);
    this.waitingBytes += publication.bytes;
    this.writing ??= this.drain();
  }

  private async drain(): Promise<void> {
    // The loop also meets the entries that are added while it runs.
    for (const [tenant, line] of this.waiting) {
      const matching = line[0] as Matching;
      let isOver = true;
      try {
        isOver = await this.takeTurn(matching);
      } catch (error) {
        // Each of the others would wait out a deadline of its own.
        const failed = isDatabaseAway(error) ? [...this.waiting.values()].flat() : [matching];
        for (const { publication } of failed) publication.reject(error);
        if (isDatabaseAway(error)) break;
      }
      if (isOver) {
        line.shift();
        this.waitingBytes -= matching.publication.bytes;
      }
      this.waiting.delete(tenant);
      if (line.length > 0) this.waiting.set(tenant, line);
    }
    this.waiting.clear();
    this.waitingBytes = 0;
    this.writing = undefined;
  }

  /** False if it needs another turn. */
  private async takeTurn(matching: Matching): Promise<boolean> {
    const { publication } = matching;
    if (matching.events.length === 0) {
      // First, because a repeat gets its result even if the request would be over the limit by now.
      const earlier = await this.writer.readEarlier(publication);
      if (earlier) {
        publication.resolve(earlier);
        return true;
      }
      // Routes read after a request arrived are new enough for it, also to refuse it by.
      await this.refresh([...new Set(publication.entries.map(({ routes }) => routes))]);
    }
    if (!(await matchInSteps(matching))) return false;

    // Nothing is claimed, as room reserved for so long would be missed by other deliveries.
    const noLane = () => undefined;
    let outcome = await this.writer.write([matching], noLane, { routesAreFresh: true, clockIsSet: false });
    if (!outcome.committed && outcome.stale.length === 0) {
      outcome = await this.writer.write([matching], noLane, { routesAreFresh: true, clockIsSet: true });
    }
    if (!outcome.committed) matching.startOver();
    return outcome.committed;
  }
}

/** True once every event is matched. */
async function matchInSteps(matching: Matching): Promise<boolean> {
  // One event cannot be split, and its deliveries take about as much memory as its tenant's cached routes.
  const limit = matching.publication.entries.length > 1 ? MAX_BATCH_DELIVERIES : Number.POSITIVE_INFINITY;
  for (let step = 0; step < STEPS_IN_TURN; step++) {
    const progress = matching.advance(limit, STEP_MS);
    if (progress === "done") return true;
    if (progress === "too many") throw tooManyDeliveries(matching.events.length - 1);
    await nextTurn();
  }
  return false;
}

function tooManyDeliveries(index: number): Refusal {
  return new Refusal(
    "payload_too_large",
    "The batch is over the limit of 100,000 deliveries, one for each endpoint that each event matches. " +
      `It passes the limit at events[${index}]. Split it into smaller batches; a single event has no such limit.`,
  );
}
