import { setImmediate as nextTurn } from "node:timers/promises";
import { type ClaimRequest, claim } from "@/lib/queue/attempts/claim";
import type { Runtime } from "@/lib/runtime/context";
import type { LaneEndpoint } from "./endpoint";
import type { Lane, LaneHost } from "./lane";

const CLAIM_JOBS = 1_500;
const CLAIM_BYTES = 6 * 2 ** 20;

/** Claims for all the lanes that want more, in one statement at a time. */
export class Claimer {
  private readonly wanting = new Set<Lane>();
  private running = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly host: LaneHost,
  ) {}

  requestClaim(lane: Lane): void {
    this.wanting.add(lane);
    if (!this.running) void this.run();
  }

  private async run(): Promise<void> {
    this.running = true;
    while (this.wanting.size > 0) {
      await nextTurn();
      await this.claimOnce();
    }
    this.running = false;
  }

  private async claimOnce(): Promise<void> {
    const wants: (ClaimRequest & { lane: Lane; endpoint: LaneEndpoint })[] = [];
    let total = 0;
    for (const lane of this.wanting) {
      if (total >= CLAIM_JOBS) break;
      this.wanting.delete(lane);
      const { endpoint, endpointId, lease } = lane;
      const room = lane.beginClaim();
      if (!endpoint || !room) continue;
      total += room.count;
      const { ordered, cutoffSeq } = endpoint;
      wants.push({ lane, endpoint, endpointId, lease, ordered, cutoffSeq, ...room });
    }
    if (wants.length === 0) return;

    const maxBytes = Math.min(CLAIM_BYTES, this.host.capacity.byteRoom);
    const results = await claim(this.runtime.pool, wants, maxBytes).catch(this.host.logError);
    for (const [i, { lane, endpoint, lease, count }] of wants.entries()) {
      const result = results?.[i];
      if (!result) lane.close();
      else if (result.payloadGone.length > 0) {
        lane.trackWrite(this.host.giveBack(result.payloadGone.map((id) => ({ id, lease, payloadGone: true }))));
      }
      lane.endClaim(count, result ?? { jobs: [], tooLargeBytes: 0, nextInMs: null }, endpoint);
    }
  }
}
