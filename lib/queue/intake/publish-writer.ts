import type { Pool } from "pg";
import type { Logger } from "pino";
import type { Db } from "@/lib/db/client";
import { isDatabaseAway } from "@/lib/db/errors";
import { databaseNow } from "@/lib/platform/clock";
import { untilIdsAreCurrent } from "@/lib/platform/ids";
import type { WakeSignal } from "@/lib/platform/wake";
import { Refusal } from "@/lib/schemas/errors";
import type { PublishedEvent } from "@/lib/schemas/event";
import { accept } from "./accept";
import type { Matching, Publication, Receipt } from "./publication";
import { type FindLane, PublishGroup } from "./publish-group";
import type { TenantRoutes } from "./router";

export interface IntakeParts {
  pool: Pool;
  db: Db;
  wake: WakeSignal;
  log: Logger;
}

/** What has been put right since the requests arrived, and so need not be checked in full. */
interface Checked {
  routesAreFresh: boolean;
  clockIsSet: boolean;
}

/** How long after an event's time its statement may begin. It may never begin before. */
const MAX_LAG_MS = 1_000;
const WRONG_CLOCK_MS = 5_000;

/** Stores matched publications in one statement, answers them and hands their deliveries over. */
export class PublishWriter {
  /** Nothing is allowed at first, when a lag could as well be a clock that is behind. */
  private maxLagMs = 0;
  private clockIsWrong = false;

  constructor(private readonly parts: IntakeParts) {}

  /**
   * Stores nothing if some tenants' routes or this process's clock prove wrong. The clock is set after that, and the
   * caller reads the stale routes. It says so when it tries again, as checking in full every time could starve it.
   */
  async write(
    matchings: readonly Matching[],
    findLane: FindLane,
    { routesAreFresh, clockIsSet }: Checked,
  ): Promise<{ committed: boolean; stale: TenantRoutes[] }> {
    const group = new PublishGroup(matchings, findLane);
    const { keys, events, unclaimed, versions } = group;
    const tenants = [...versions].map(([{ environment, name }, version]) => ({ environment, name, version }));
    const latest = Number(events.at(-1)?.event.createdAt);
    const clock = clockIsSet ? null : { from: latest, to: latest + this.maxLagMs };
    const acceptance = { tenants, routesAreFresh, clock, keys, events, wake: [...unclaimed.keys()] };
    const result = await accept(this.parts.pool, acceptance).catch((error) => {
      group.abandon({ maybeCommitted: isDatabaseAway(error) });
      throw error;
    });
    this.maxLagMs = MAX_LAG_MS;
    this.reportClock();

    if (result.committed) {
      // The next group goes out first, so that the database works on it while this one is answered and sent.
      const lost = new Set(result.lost);
      setImmediate(() => this.answer(matchings, group, lost));
      setImmediate(() => group.handOver(lost) && this.parts.wake.send());
      return { committed: true, stale: [] };
    }
    group.abandon({ maybeCommitted: false });
    await untilIdsAreCurrent();
    const stale = new Set(result.stale);
    return { committed: false, stale: [...versions.keys()].filter((_, position) => stale.has(position)) };
  }

  /** What a request with the same idempotency key stored, if any did. */
  async readEarlier({ environment, idempotency }: Publication): Promise<Receipt | null> {
    if (!idempotency) return null;
    const where = { environment, tenant: idempotency.tenant, key: idempotency.key };
    const earlier = await this.parts.db.idempotencyKey.findFirst({ where });
    return earlier && { earlier };
  }

  private answer(matchings: readonly Matching[], { replies }: PublishGroup, lost: ReadonlySet<number>): void {
    for (const [request, { publication }] of matchings.entries()) {
      if (lost.has(request)) this.readWinner(publication).then(publication.resolve, publication.reject);
      else publication.resolve({ accepted: replies[request] as PublishedEvent[] });
    }
  }

  /** A second statement, because the first one's snapshot may be older than the winner's commit. */
  private async readWinner(publication: Publication): Promise<Receipt> {
    const receipt = await this.readEarlier(publication);
    if (receipt) return receipt;
    throw new Refusal("service_unavailable", "This Idempotency-Key expired just now. Try again.");
  }

  private reportClock(): void {
    const aheadMs = Date.now() - databaseNow();
    const isWrong = Math.abs(aheadMs) > WRONG_CLOCK_MS;
    if (isWrong && !this.clockIsWrong) {
      this.parts.log.warn(
        { aheadMs },
        "This machine's clock differs from the database's. Events take the database's time, " +
          "but signatures take this machine's. Set both clocks right",
      );
    }
    this.clockIsWrong = isWrong;
  }
}
