import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../support/until";
import type { Window } from "./checker";
import type { Cluster, Member } from "./cluster";
import { type Fault, pick } from "./plan";
import { insist } from "./traffic";

/** How long before a fault a request may have been answered and still be waiting to be recorded, on a busy machine. */
const RECORDING_LAG_MS = 5_000;
/** A fault that keeps a living process from the database for less than this costs it no lane, so it excuses nothing. */
const HARMLESS_MS = 12_000;
const BRIEF_MS = 1_500;

type Windows = (Window & { endpointIds: string[] })[];

/** Strikes the cluster, mends it, and notes when and where results may have gone unrecorded. */
export class Saboteur {
  private readonly windows: Windows = [];
  private readonly freezes: Windows = [];
  readonly paused = new Set<string>();
  private readonly began = new Date().toISOString();
  private longFreeze: Promise<void> | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly endpointIds: string[],
  ) {}

  windowsOf(endpointId: string): Window[] {
    return this.windows.filter(({ endpointIds }) => endpointIds.includes(endpointId));
  }

  /** When the holder of the endpoint's lane was frozen. */
  freezesOf(endpointId: string): Window[] {
    return this.freezes.filter(({ endpointIds }) => endpointIds.includes(endpointId));
  }

  async strike({ kind, aim }: Fault): Promise<unknown> {
    const { postgres, server } = this.cluster;
    // A process that is frozen until its take-over stays so while the next faults strike the others.
    if (kind === "freeze until taken over") await this.longFreeze;
    const awake = this.cluster.members.filter((member) => !member.frozen);
    const anyone = pick(awake, aim);
    const worker = pick(
      awake.filter((member) => member !== server),
      aim,
    );
    switch (kind) {
      case "kill worker":
        return this.kill(worker);
      case "kill server":
        return this.kill(server);
      case "terminate worker":
        return worker.stop("SIGTERM").then(() => worker.start());
      case "terminate server":
        return server.stop("SIGTERM").then(() => server.start());
      case "freeze briefly":
        return this.interrupt([anyone], () => this.freezeBriefly(anyone));
      case "freeze until taken over":
        this.longFreeze = this.freezeUntilTakenOver(worker);
        // `finish` reports a failure.
        return void this.longFreeze.catch(() => {});
      case "restart database":
        return this.interrupt(awake, () => postgres.restart("fast"));
      case "crash database":
        return this.interrupt(awake, () => postgres.restart("immediate"));
      case "cut connections":
        return this.interrupt(awake, () => Promise.all(awake.map(({ link }) => link.cut())));
      case "silence connections":
        return this.interrupt([anyone], async () => {
          anyone.link.silence();
          await sleep(BRIEF_MS);
          anyone.link.mend();
        });
      case "pause and recover endpoint":
        return this.pause(pick(this.endpointIds, aim));
    }
  }

  /** Thaws what is frozen, and sends every endpoint that was paused what it missed. */
  async finish(): Promise<void> {
    await this.longFreeze;
    for (const id of this.paused) await this.recover(id, ["missed"]);
  }

  private excuse(from: number, endpointIds: string[]): void {
    this.windows.push({ from: from - RECORDING_LAG_MS, to: Date.now(), endpointIds });
  }

  private async kill(member: Member): Promise<void> {
    const from = Date.now();
    await member.stop("SIGKILL");
    const held = await member.lanes();
    await member.start();
    this.excuse(from, held);
  }

  /** `meanwhile` returns the endpoints whose lanes the member held. */
  private async freeze(member: Member, meanwhile: () => Promise<string[]>): Promise<void> {
    const from = Date.now();
    member.setFrozen(true);
    const endpointIds = await meanwhile().finally(() => member.setFrozen(false));
    this.freezes.push({ from, to: Date.now(), endpointIds });
  }

  private freezeBriefly(member: Member): Promise<void> {
    return this.freeze(member, () => sleep(BRIEF_MS).then(() => member.lanes()));
  }

  private async freezeUntilTakenOver(member: Member): Promise<void> {
    const from = Date.now();
    const held = new Set<string>();
    const takenOver = async (): Promise<boolean> => {
      const lanes = await member.lanes().catch(() => null);
      for (const id of lanes ?? []) held.add(id);
      return lanes?.length === 0;
    };
    await this.freeze(member, () => until("a take-over", takenOver).then(() => [...held]));
    // Requests that it had half sent arrive now.
    await sleep(BRIEF_MS);
    this.excuse(from, [...held]);
  }

  private async interrupt(members: Member[], outage: () => Promise<unknown>): Promise<void> {
    const from = Date.now();
    await outage();
    await Promise.all(members.map((member) => member.reportsIn()));
    if (Date.now() - from > HARMLESS_MS) this.excuse(from, this.endpointIds);
  }

  private async pause(id: string): Promise<void> {
    this.paused.add(id);
    await insist(this.cluster.api, "PATCH", `/v1/webhooks/${id}`, { status: "disabled" });
    await sleep(BRIEF_MS);
    await insist(this.cluster.api, "PATCH", `/v1/webhooks/${id}`, { status: "enabled" });
    await this.recover(id, ["failed", "missed", "pending"]);
  }

  private async recover(id: string, include: string[]): Promise<void> {
    const { api, pool } = this.cluster;
    const running = "SELECT FROM resumable_operation WHERE endpoint_id = $1 AND finished_at IS NULL";
    await until("the previous recovery", async () => (await pool.query(running, [id])).rowCount === 0);
    // The checker reports an endpoint that was disabled.
    await insist(api, "POST", `/v1/webhooks/${id}/recover`, { since: this.began, include }, [
      "webhook_endpoint_disabled",
    ]);
  }
}
