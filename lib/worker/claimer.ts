import { setImmediate as nextTurn } from "node:timers/promises";
import { claim, type Demand } from "@/lib/queue/claim";
import type { Runtime } from "@/lib/services/context";
import type { Lane, LaneHost } from "./lane";
import type { LaneEndpoint } from "./lane-endpoint";

const CLAIM_JOBS = 1_500;
const CLAIM_BYTES = 6 * 2 ** 20;

/** Claims for all the lanes that want more, in one statement at a time. */
export class Claimer {
  private readonly hungry = new Set<Lane>();
  private running = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly host: LaneHost,
  ) {}

  feed(lane: Lane): void {
    this.hungry.add(lane);
    if (!this.running) void this.run();
  }

  private async run(): Promise<void> {
    this.running = true;
    while (this.hungry.size > 0) {
      await nextTurn();
      await this.claimOnce();
    }
    this.running = false;
  }

  private async claimOnce(): Promise<void> {
    const wants: (Demand & { lane: Lane; endpoint: LaneEndpoint })[] = [];
    let total = 0;
    for (const lane of this.hungry) {
      if (total >= CLAIM_JOBS) break;
      this.hungry.delete(lane);
      const { endpoint, endpointId, lease } = lane;
      const room = lane.beginClaim();
      if (!endpoint || !room) continue;
      total += room.count;
      const { ordered, cutoffSeq } = endpoint;
      wants.push({ lane, endpoint, endpointId, lease, ordered, cutoffSeq, ...room });
    }
    if (wants.length === 0) return;

    const maxBytes = Math.min(CLAIM_BYTES, this.host.capacity.byteRoom);
    const supplies = await claim(this.runtime.pool, wants, maxBytes).catch(this.host.trouble);
    for (const [i, { lane, endpoint, lease, count }] of wants.entries()) {
      const supply = supplies?.[i];
      if (!supply) lane.surrender();
      else if (supply.hollow.length > 0) {
        lane.errand(this.host.giveBack(supply.hollow.map((id) => ({ id, lease, hollow: true }))));
      }
      lane.endClaim(count, supply ?? { jobs: [], tooLargeBytes: 0, nextInMs: null }, endpoint);
    }
  }
}
