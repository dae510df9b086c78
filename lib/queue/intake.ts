import { setImmediate as nextTurn } from "node:timers/promises";
import type { Pool } from "pg";
import type { Db } from "@/lib/db/client";
import { isDatabaseAway } from "@/lib/db/errors";
import { idTime, newId } from "@/lib/platform/ids";
import type { WakeSignal } from "@/lib/platform/wake";
import { Refusal } from "@/lib/schemas/errors";
import type { PublishedEvent } from "@/lib/schemas/event";
import { accept } from "./accept";
import { type FindLane, type Publication, PublishGroup } from "./publish-group";
import { Router } from "./router";

export interface NewEvent {
  type: string;
  tenant: string;
  reference: string | null;
  data: Buffer;
}

/** What was accepted, or what an earlier request with the same idempotency key stored. */
export type Receipt = { accepted: PublishedEvent[] } | { earlier: { requestDigest: string; result: string } };

interface Waiting extends Publication {
  bytes: number;
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

const GROUP_BYTES = 4 * 2 ** 20;
const GROUP_DELIVERIES = 20_000;
const WAITING_BYTES = 64 * 2 ** 20;
/** Charged for each event, so that tiny ones cannot wait in unbounded numbers. */
const EVENT_OVERHEAD_BYTES = 2_048;

/** Commits publishes in groups: those that arrive while a write is in flight share the next one. There is no timer. */
export class Intake {
  /** Set by this process's dispatcher, if it has one. */
  findLane: FindLane = () => undefined;
  private readonly router: Router;
  private waiting: Waiting[] = [];
  private waitingBytes = 0;
  private writing: Promise<void> | undefined;
  private closed = false;

  constructor(private readonly parts: { pool: Pool; db: Db; wake: WakeSignal }) {
    this.router = new Router(parts.pool);
  }

  /** Resolves only once the events and their deliveries are committed. */
  publish(environment: string, events: readonly NewEvent[], idempotency: Publication["idempotency"]): Promise<Receipt> {
    const bytes = events.reduce((sum, { data }) => sum + data.length + EVENT_OVERHEAD_BYTES, 0);
    if (this.closed || this.waitingBytes + bytes > WAITING_BYTES) {
      const why = this.closed ? "This server is stopping" : "Too many events are waiting to be stored";
      return Promise.reject(new Refusal("service_unavailable", `${why}. Nothing was stored; try again shortly.`));
    }
    const entries = events.map(({ type, tenant, reference, data }) => {
      const id = newId("evt");
      const event = { id, type, tenant, reference, data, createdAt: idTime(id) };
      return { event, type, routes: this.router.tenant(environment, tenant) };
    });
    return new Promise((resolve, reject) => {
      this.waiting.push({ environment, idempotency, entries, bytes, resolve, reject });
      this.waitingBytes += bytes;
      this.writing ??= this.drain();
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.writing;
  }

  private async drain(): Promise<void> {
    // Requests that are already in the socket buffers join the first group.
    await nextTurn();
    while (this.waiting.length > 0) await this.write(this.takeGroup());
    this.writing = undefined;
  }

  /** A repeat of a key in the group stays behind, and then finds the key taken like any other repeat. */
  private takeGroup(): Waiting[] {
    const group: Waiting[] = [];
    const keys = new Set<string>();
    let bytes = 0;
    this.waiting = this.waiting.filter((publication) => {
      const key = publication.idempotency?.key;
      if (bytes >= GROUP_BYTES || (key !== undefined && keys.has(key))) return true;
      if (key !== undefined) keys.add(key);
      bytes += publication.bytes;
      group.push(publication);
      return false;
    });
    this.waitingBytes -= bytes;
    return group;
  }

  private async write(publications: Waiting[]): Promise<void> {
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

  /** Commits the first of `publications`, as many as one statement should carry, and removes them from the list. */
  private async commitSome(publications: Waiting[], verified = 0): Promise<void> {
    const group = new PublishGroup(this.findLane);
    let outcome: Awaited<ReturnType<typeof accept>>;
    try {
      for (const publication of verified > 0 ? publications.slice(0, verified) : publications) {
        group.add(publication);
        if (group.deliveries.length >= GROUP_DELIVERIES) break;
      }
      outcome = await accept(this.parts.pool, { ...group, tenants: verified > 0 ? [] : [...group.tenants] });
    } catch (error) {
      group.abandon({ maybeCommitted: isDatabaseAway(error) });
      throw error;
    }

    if (outcome.stale.length > 0) {
      group.abandon({ maybeCommitted: false });
      const stale = new Set(outcome.stale);
      await this.router.refresh([...group.tenants].filter((_, position) => stale.has(position)));
      // Routes read after a request arrived are new enough for it. Checking again could starve it of a commit.
      return this.commitSome(publications, group.replies.length);
    }

    // The next group goes out first, so that the database works on it while this one is answered and sent.
    const committed = publications.splice(0, group.replies.length);
    const lost = new Set(outcome.lost);
    setImmediate(() => this.answer(committed, group, lost));
    setImmediate(() => group.handOver(lost) && this.parts.wake.send());
  }

  private answer(publications: Waiting[], { replies }: PublishGroup, lost: ReadonlySet<number>): void {
    for (const [request, publication] of publications.entries()) {
      if (lost.has(request)) this.readEarlier(publication).then(publication.resolve, publication.reject);
      else publication.resolve({ accepted: replies[request] as PublishedEvent[] });
    }
  }

  /** A second statement, because the first one's snapshot may be older than the winner's commit. */
  private async readEarlier({ environment, idempotency }: Publication): Promise<Receipt> {
    const where = { environment, tenant: idempotency?.tenant, key: idempotency?.key };
    const earlier = await this.parts.db.idempotencyKey.findFirst({ where });
    if (earlier) return { earlier };
    throw new Refusal("service_unavailable", "This Idempotency-Key expired just now. Try again.");
  }
}

export function createIntake(parts: { pool: Pool; db: Db; wake: WakeSignal }): Intake {
  return new Intake(parts);
}
