import { setImmediate as nextTurn } from "node:timers/promises";
import { isDatabaseAway } from "@/lib/db/errors";
import { Refusal } from "@/lib/schemas/errors";
import { LargePublishes } from "./large-publishes";
import { Matching, type NewEvent, type Publication, type Receipt } from "./publication";
import type { FindLane } from "./publish-group";
import { type IntakeParts, PublishWriter } from "./publish-writer";
import { Router, type TenantRoutes } from "./router";

/** A group takes no further publish once it has reached one of these. */
const GROUP = { bytes: 4 * 2 ** 20, deliveries: 20_000, matchingMs: 50 };
/** A publish that passes one of these is large, and does not join a group. */
const SMALL = { bytes: GROUP.bytes, deliveries: 2_000, matchingMs: 25 };
/** For small publishes. Large ones have about as much again. */
const WAITING_BYTES = 64 * 2 ** 20;
/** Charged for each event, so that tiny ones cannot wait in unbounded numbers. */
const EVENT_OVERHEAD_BYTES = 2_048;

function notStored(why: string): Refusal {
  return new Refusal("service_unavailable", `${why}. Nothing was stored; try again shortly.`);
}

function full(): Refusal {
  return notStored("Too many events are waiting to be stored");
}

/** Commits publishes in groups: those that arrive while a write is in flight share the next one. There is no timer. */
export class Intake {
  /** Set by this process's dispatcher, if it has one. */
  findLane: FindLane = () => undefined;
  private readonly router: Router;
  private readonly writer: PublishWriter;
  private readonly large: LargePublishes;
  private waiting: Publication[] = [];
  private waitingBytes = 0;
  private writing: Promise<void> | undefined;
  private refreshing: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(parts: IntakeParts) {
    this.router = new Router(parts.pool);
    this.writer = new PublishWriter(parts);
    this.large = new LargePublishes(this.writer, (tenants) => this.refresh(tenants));
  }

  /** Resolves only once the events and their deliveries are committed. */
  publish(environment: string, events: readonly NewEvent[], idempotency: Publication["idempotency"]): Promise<Receipt> {
    const bytes = events.reduce((sum, { data }) => sum + data.length + EVENT_OVERHEAD_BYTES, 0);
    if (this.closed) return Promise.reject(notStored("This server is stopping"));
    if (this.waitingBytes + bytes > WAITING_BYTES) return Promise.reject(full());
    const entries = events.map((event) => ({
      event,
      type: event.type,
      routes: this.router.tenant(environment, event.tenant),
    }));
    return new Promise((resolve, reject) => {
      this.waiting.push({ environment, idempotency, entries, bytes, resolve, reject });
      this.waitingBytes += bytes;
      this.writing ??= this.drain();
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.writing;
    await this.large.writing;
  }

  private async drain(): Promise<void> {
    // Requests that are already in the socket buffers join the first group.
    await nextTurn();
    while (this.waiting.length > 0) await this.write(this.takeGroup());
    this.writing = undefined;
  }

  /** A repeat of a key in the group stays behind, and then finds the key taken like any other repeat. */
  private takeGroup(): Publication[] {
    const group: Publication[] = [];
    const keys = new Set<string>();
    let bytes = 0;
    this.waiting = this.waiting.filter((publication) => {
      const key = publication.idempotency?.key;
      if (bytes >= GROUP.bytes || (key !== undefined && keys.has(key))) return true;
      if (key !== undefined) keys.add(key);
      bytes += publication.bytes;
      group.push(publication);
      return false;
    });
    this.waitingBytes -= bytes;
    return group;
  }

  private async write(publications: Publication[]): Promise<void> {
    try {
      await this.router.prepare(publications.flatMap(({ entries }) => entries));
      while (publications.length > 0) await this.commitSome(publications);
    } catch (error) {
      if (isDatabaseAway(error)) {
        for (const { reject } of [...publications, ...this.waiting.splice(0)]) reject(error);
        this.waitingBytes = 0;
      } else if (publications.length > 1) {
        // The database refused the statement, so nothing went in. One bad row must not fail its neighbours.
        await this.write(publications.splice(0, publications.length >> 1));
        await this.write(publications);
      } else {
        publications[0]?.reject(error);
      }
    }
  }

  /**
   * Commits the first of `publications`, as many as one statement should carry, and removes them from the list.
   * The first `verified` have been through a check, and routes read after a request arrived are new enough for it.
   */
  private async commitSome(publications: Publication[], verified = 0): Promise<void> {
    const matchings = this.matchSome(publications, verified || publications.length);
    if (matchings.length === 0) return nextTurn();
    const checked = { routesAreFresh: verified > 0, clockIsSet: verified > 0 };
    const { committed, stale } = await this.writer.write(matchings, this.findLane, checked);
    if (committed) {
      publications.splice(0, matchings.length);
      return;
    }
    if (stale.length > 0) await this.refresh(stale);
    return this.commitSome(publications, matchings.length);
  }

  /** Matches up to `count` of `publications`, from the first. Those that prove large leave the list for their own. */
  private matchSome(publications: Publication[], count: number): Matching[] {
    const matchings: Matching[] = [];
    const until = performance.now() + GROUP.matchingMs;
    let deliveries = 0;
    for (const publication of publications.slice(0, count)) {
      const matching = new Matching(publication);
      if (publication.bytes <= SMALL.bytes && matching.advance(SMALL.deliveries, SMALL.matchingMs) === "done") {
        matchings.push(matching);
        deliveries += matching.deliveryCount;
      } else {
        publications.splice(matchings.length, 1);
        if (this.large.waitingBytes > WAITING_BYTES) publication.reject(full());
        else this.large.add(publication);
      }
      if (deliveries >= GROUP.deliveries || performance.now() > until) break;
    }
    return matchings;
  }

  /** One read at a time, or an older one could end last and undo a newer one. */
  private refresh(tenants: TenantRoutes[]): Promise<void> {
    const read = this.refreshing.then(() => this.router.refresh(tenants));
    this.refreshing = read.catch(() => {});
    return read;
  }
}

export function createIntake(parts: IntakeParts): Intake {
  return new Intake(parts);
}
