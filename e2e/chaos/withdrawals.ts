import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "./cluster";
import { roll } from "./plan";
import { insist, SLOWING_TYPE } from "./traffic";

const AT_ONCE = 3;
const PAUSE_MS = 400;
const CLAIMED = "claim = (SELECT lease FROM lane WHERE endpoint_id = q.endpoint_id)";
/** The other events are left alone. Otherwise a stuck delivery, which the run must find, would be withdrawn in the end. */
const ONE_EVENT_IN_THREE = "hashtext(event_id) % 3 = 0";

/** Where to look for deliveries to withdraw. */
const SEARCHES = [
  // The last in line behind slow replies.
  `WHERE ${CLAIMED} AND event_type = '${SLOWING_TYPE}' ORDER BY seq DESC`,
  `WHERE ${CLAIMED} ORDER BY random()`,
  // What a recovery queued comes first, so that the next recovery has canceled deliveries to pass over.
  `WHERE (${CLAIMED}) IS NOT TRUE ORDER BY replayed DESC, random()`,
];

interface Target {
  id: string;
  eventId: string;
}

/** Cancels deliveries and erases payloads, and notes when each call that succeeded returned. */
export class Withdrawals {
  /** By delivery. */
  readonly cancels = new Map<string, number>();
  /** By event. */
  readonly erasures = new Map<string, number>();

  constructor(
    private readonly cluster: Cluster,
    private readonly seed: number,
  ) {}

  async during(work: Promise<void>): Promise<void> {
    let over = false;
    const search = async (where: string, index: number): Promise<void> => {
      for (let turn = 0; !over; turn++) {
        const withdraw = ({ id, eventId }: Target, place: number) =>
          roll(this.seed, "withdraw", index, turn, place) < 0.5 ? this.cancel(id) : this.erase(eventId);
        await Promise.all((await this.find(where)).map(withdraw));
        await sleep(PAUSE_MS);
      }
    };
    const stop = (): void => {
      over = true;
    };
    await Promise.all([work.finally(stop), ...SEARCHES.map(search)]);
  }

  /** Finds none while the database is away. */
  private async find(where: string): Promise<Target[]> {
    const targets = `
      SELECT id, event_id AS "eventId"
      FROM (SELECT * FROM queued_delivery WHERE ${ONE_EVENT_IN_THREE} AND event_id <> ALL ($1)) q
      ${where} LIMIT ${AT_ONCE}`;
    return (await this.cluster.pool.query(targets, [[...this.erasures.keys()]]).catch(() => null))?.rows ?? [];
  }

  private async erase(eventId: string): Promise<void> {
    await insist(this.cluster.api, "DELETE", `/v1/events/${eventId}/payload`);
    if (!this.erasures.has(eventId)) this.erasures.set(eventId, Date.now());
  }

  private async cancel(id: string): Promise<void> {
    // It may have started or ended since it was found. If it has vanished, the checker says so.
    const refusals = ["webhook_delivery_not_pending", "webhook_delivery_not_found"];
    const { error } = await insist(
      this.cluster.api,
      "POST",
      `/v1/webhook-deliveries/${id}/cancel`,
      undefined,
      refusals,
    );
    if (!error) this.cancels.set(id, Date.now());
  }
}
