import { test as base, expect } from "vitest";
import { addEndpoint } from "../support/calls";
import { type DatabaseLink, startDatabaseLink } from "../support/database-link";
import { type Instance, startInstance } from "../support/instance";
import { type Command, type Env, spawnHookwell } from "../support/process";
import { type Receiver, type ReceiverHandler, startReceiver } from "../support/receiver";
import { eventually } from "../support/sending";

/** An API that sends nothing itself, and real worker processes on its database. */
export class Fleet {
  private readonly endings: (() => Promise<unknown>)[] = [];
  readonly api: Instance["api"];
  /** What a worker needs to join. */
  readonly env: Env;

  constructor(readonly instance: Instance) {
    const { databaseUrl, secret } = instance.runtime.settings;
    this.api = instance.api;
    this.env = { DATABASE_URL: databaseUrl, HOOKWELL_SECRET: secret, HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8" };
  }

  /** Runs when the test ends, the latest first. */
  defer(ending: () => Promise<unknown>): void {
    this.endings.unshift(ending);
  }

  async close(): Promise<void> {
    for (const ending of this.endings) await ending();
    await this.instance.close();
  }

  async worker(link?: DatabaseLink): Promise<Command> {
    const worker = spawnHookwell(["worker"], { env: { ...this.env, ...(link && { DATABASE_URL: link.url }) } });
    this.defer(() => worker.stop("SIGKILL"));
    await worker.printed(/The worker is ready/);
    return worker;
  }

  async link(): Promise<DatabaseLink> {
    const link = await startDatabaseLink(this.instance.runtime.settings.databaseUrl);
    this.defer(link.close);
    return link;
  }

  async subscribe(handler?: ReceiverHandler, fields: object = {}, api = this.api): Promise<Receiver & { id: string }> {
    const receiver = await startReceiver(handler);
    this.defer(receiver.close);
    const { id } = await addEndpoint(api, { url: receiver.url, timeoutSeconds: 30, ...fields });
    return { ...receiver, id };
  }

  async lanesOf({ child }: Command): Promise<number> {
    const held = "SELECT FROM lane JOIN worker ON id = worker_id WHERE name LIKE '%:' || $1";
    return (await this.instance.runtime.pool.query(held, [child.pid])).rows.length;
  }

  /** The one of two workers that holds the only lane, and the other. */
  async holderFirst(one: Command, other: Command): Promise<[Command, Command]> {
    return (await this.lanesOf(one)) > 0 ? [one, other] : [other, one];
  }

  drained(): Promise<unknown> {
    return eventually(async () => expect(await this.instance.runtime.db.queuedDelivery.count()).toBe(0), 80_000);
  }
}

/** A fixture, because `onTestFinished` cannot tell concurrent tests apart. */
export const test = base.extend<{ fleet: Fleet }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern
  async fleet({}, use) {
    const fleet = new Fleet(await startInstance());
    await use(fleet);
    await fleet.close();
  },
});

export function received({ requests }: Receiver, count: number): Promise<unknown> {
  return eventually(() => expect(requests.length).toBeGreaterThanOrEqual(count), 80_000);
}
