import { describe, expect, it, onTestFinished, vi } from "vitest";
import { reservePlaces } from "@/lib/queue/changes/reorder";
import { inspectDelivery } from "@/lib/services/deliveries/inspect";
import { advanceOperations } from "@/lib/services/operations/advance";
import { bodyOf, publishAll, publishOne } from "../support/calls";
import { NOTHING, preview, progress, recover } from "../support/recovering";
import { DAY_MS, seedHistory } from "../support/seeded-history";
import { type Customer, refusal, type Stage, startStage } from "../support/stage";
import { until } from "../support/until";

const EVENT = { type: "invoice.paid", data: {} };
const ids = (events: { id: string }[]) => events.map(({ id }) => id);

async function statusOf(stage: Stage, { id }: Customer) {
  return (await bodyOf(200, stage.api("GET", `/v1/webhooks/${id}`))).status;
}

/** Runs a statement in a transaction that stays open, to stall whatever needs the same lock. */
async function stall({ runtime: { pool } }: Stage, statement: string) {
  const client = await pool.connect();
  onTestFinished(() => client.release(true));
  const { pid } = (await client.query("SELECT pg_backend_pid() AS pid")).rows[0];
  await client.query(`BEGIN; ${statement}`);
  const blocked = "SELECT FROM pg_locks WHERE NOT granted AND $1 = ANY (pg_blocking_pids(pid))";
  return {
    reached: () => until("a statement to stall", async () => (await pool.query(blocked, [pid])).rowCount),
    release: () => client.query("ROLLBACK"),
  };
}

/** Resolves once the recovery has either finished or is waiting for a publish. */
async function workerHasLooked({ runtime: { pool } }: Stage, id: string) {
  const looked =
    "SELECT FROM resumable_operation WHERE id = $1 AND (status = 'done' OR cursor #>> '{at,open,0}' IS NOT NULL)";
  await until("the worker", async () => (await pool.query(looked, [id])).rowCount);
}

describe("enabling and recovering in one step", () => {
  it("lets nothing new overtake on an ordered endpoint", async () => {
    const stage = await startStage({ dispatch: true });
    const customer = await stage.customer(200, { ordered: true });
    const events = [await stage.publish()];
    await expect.poll(() => customer.received()).toHaveLength(1);
    await customer.change({ status: "disabled" });
    events.push(await stage.publish(), await stage.publish());
    await bodyOf(202, recover(stage, customer, { enable: true }));
    events.push(await stage.publish());
    await until("all four", async () => customer.requests.length === 4);
    expect(customer.received()).toEqual(ids(events));
    expect([await stage.audited("endpoint.enabled"), await stage.audited("recovery.started")]).toEqual([1, 1]);
  });

  it("changes nothing in a dry run, a refusal or a repeat", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200, { status: "disabled" });
    await stage.publish();
    const enable = { enable: true };
    const once = { headers: { "idempotency-key": "enable-once" } };

    expect(await preview(stage, customer, enable)).toEqual({ ...NOTHING, missed: 1 });
    const key = await stage.key({ scopes: ["webhooks:write"] });
    const forbidden = await recover(stage, customer, enable, { key });
    expect(refusal(forbidden)).toBe("403 insufficient_scope");
    expect(forbidden.body.error.message).toContain("endpoints:write");
    expect(await statusOf(stage, customer)).toBe("disabled");

    const first = await recover(stage, customer, enable, once);
    expect(await statusOf(stage, customer)).toBe("enabled");
    await customer.change({ status: "disabled" });
    expect((await recover(stage, customer, enable, once)).text).toBe(first.text);
    expect(refusal(await recover(stage, customer, enable))).toBe("409 recovery_running");
    expect(await statusOf(stage, customer)).toBe("disabled");
  });

  it("covers what is published during a long count, which keeps no change to the tenant waiting", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200, { ordered: true, status: "disabled" });
    const events = [await stage.publish()];
    const count = await stall(stage, "LOCK TABLE finished_delivery");
    const starting = bodyOf(202, recover(stage, customer, { enable: true, include: ["missed"] }));
    await count.reached();
    events.push(await stage.publish());
    await customer.change({ description: "Changed meanwhile" });
    await count.release();
    const { id } = await starting;
    events.push(await stage.publish());
    await stage.dispatch();
    expect(customer.received()).toEqual(ids(events));
    expect(await progress(stage, id)).toMatchObject({ status: "done", counts: { missed: 1 }, queued: 1 });
  });

  it("covers a publish that saw the endpoint disabled and commits after the enabling", async () => {
    const stage = await startStage({ dispatch: true });
    const customer = await stage.customer(200, { status: "disabled" });
    const commit = await stall(
      stage,
      `INSERT INTO idempotency_key (key, tenant, environment, request_digest, result)
       VALUES ('slow-publish', '', 'live', '', ''), ('slow-publish', 'default', 'live', '', '')`,
    );
    const publishing = publishOne(stage.api, EVENT, { headers: { "idempotency-key": "slow-publish" } });
    await commit.reached();
    await workerHasLooked(stage, (await bodyOf(202, recover(stage, customer, { enable: true }))).id);
    await commit.release();
    const event = await publishing;
    expect(event.deliveryCount).toBe(0);
    await expect.poll(() => customer.received()).toEqual([event.id]);
  });

  it.each([
    ["a publish", 1],
    ["a large publish", 5],
  ])("covers %s that had just reloaded its routes and not yet written", async (_, megabytes) => {
    const stage = await startStage({ dispatch: true });
    const customer = await stage.customer(200);
    await stage.publish();
    await expect.poll(() => customer.received()).toHaveLength(1);
    await customer.change({ status: "disabled" });

    const { pool } = stage.runtime;
    const query = pool.query.bind(pool) as (...given: unknown[]) => Promise<unknown>;
    let resume: (() => void) | undefined;
    vi.spyOn(pool, "query").mockImplementation(async (...given: unknown[]) => {
      const result = await query(...given);
      if (!resume && JSON.stringify(given[0]).includes("AS routes")) {
        await new Promise<void>((resolve) => {
          resume = resolve;
        });
      }
      return result;
    });
    const publishing = publishAll(stage.api, Array(megabytes).fill({ type: "invoice.paid", data: "x".repeat(1e6) }));
    await until("the routes to be read", async () => resume);
    await workerHasLooked(stage, (await bodyOf(202, recover(stage, customer, { enable: true }))).id);
    resume?.();
    const published = ids(await publishing);
    await expect.poll(() => customer.received().slice(1).sort()).toEqual(published);
  });
});

describe("a recovery of an ordered endpoint", () => {
  it("sends by publication, across failed, missed, waiting and new events", async () => {
    const stage = await startStage();
    const customer = await stage.customer(500, { ordered: true });
    const events = [await stage.publish()];
    await stage.dispatch();
    events.push(await stage.publish(), await stage.publish({ type: "order.placed" }));
    await customer.change({ status: "disabled" });
    events.push(await stage.publish());
    await customer.change({ status: "enabled" });
    events.push(await stage.publish({ type: "order.placed" }), await stage.publish());
    customer.answer = 200;
    customer.requests.length = 0;

    await bodyOf(202, recover(stage, customer, { include: ["failed", "missed"] }));
    events.push(await stage.publish());
    await stage.dispatch();
    expect(customer.received()).toEqual(ids(events));
  });

  /** A history in which failed and waiting deliveries alternate, and a recovery that takes several steps over it. */
  async function longRecovery() {
    const stage = await startStage();
    const customer = await stage.customer(200, { ordered: true });
    const at = Date.now() - DAY_MS;
    const seeded = await seedHistory(
      stage.runtime.db,
      Array.from({ length: 2_200 }, (_, i) => ({ at, endpointId: customer.id, status: i % 2 ? "pending" : "failed" })),
    );
    const { id } = await bodyOf(202, recover(stage, customer));
    const queue = async () =>
      (await stage.runtime.db.queuedDelivery.findMany({ orderBy: { seq: "asc" } })).map((row) => row.eventId);
    return { stage, id, queue, eventIds: seeded.map((row) => row.eventId) };
  }

  it("keeps the queue in that order after every step, so a stop or a restart cannot spoil it", async () => {
    const { stage, id, queue, eventIds } = await longRecovery();
    const { runtime } = await startStage({ settings: { databaseUrl: stage.runtime.settings.databaseUrl } });
    for (let step = 0; await advanceOperations(step < 3 ? stage.runtime : runtime); step++) {
      eventIds.push((await stage.publish()).id);
      const queued = await queue();
      expect(queued).toEqual(queued.toSorted());
    }
    expect(await queue()).toEqual(eventIds);
    expect(await progress(stage, id)).toMatchObject({ status: "done", queued: 2_200 });
  });

  it("holds new events back, says so, and lets them go when it is stopped", async () => {
    const stage = await startStage();
    const customer = await stage.customer(200, { ordered: true, status: "disabled" });
    const other = await stage.customer(200);
    await stage.publish();
    const { id } = await bodyOf(202, recover(stage, customer, { enable: true }));
    const busy = await stall(stage, "SELECT FROM resumable_operation FOR UPDATE");
    const fresh = await stage.publish();
    await startStage({ dispatch: true, settings: { databaseUrl: stage.runtime.settings.databaseUrl } });
    await until("the other endpoint's events", async () => (await stage.deliveries("status=succeeded")).length >= 2);
    expect([other.requests.length, customer.requests.length]).toEqual([2, 0]);
    const held = await stage.delivery(`webhookId=${customer.id}`);
    expect((await inspectDelivery(stage.context(), held.id)).waitingOn).toEqual({ reason: "recovery" });

    const stopping = bodyOf(200, stage.api("DELETE", `/v1/recoveries/${id}`));
    await busy.reached();
    await busy.release();
    await stopping;
    await expect.poll(() => customer.received()).toContain(fresh.id);
  });
});

it("recovers a backlog that an automatic disable has not finished failing", async () => {
  const stage = await startStage();
  const customer = await stage.customer(200, { ordered: true });
  const events = await publishAll(stage.api, [EVENT, EVENT, EVENT]);
  await customer.change({ status: "disabled" });
  // As a backlog of over a thousand is left until a worker has swept it.
  await stage.runtime.db.$executeRaw`
    UPDATE endpoint SET disabled_reason = 'auto', cutoff_seq = nextval('queued_delivery_seq_seq')`;
  await customer.change({ status: "enabled" });
  const { counts } = await bodyOf(202, recover(stage, customer));
  await stage.dispatch();
  await stage.dispatch();
  expect(customer.received()).toEqual(ids(events));
  expect(counts).toEqual({ ...NOTHING, failed: 3 });
});

it("reserves places under a lock that is particular to the schema", async () => {
  const stage = await startStage();
  const lock = await stall(
    stage,
    "SELECT pg_advisory_xact_lock(hashtext('hookwell places'), hashtext(current_schema()))",
  );
  const reserving = reservePlaces(stage.runtime.db);
  await lock.reached();
  await lock.release();
  expect((await reserving).first).toBeGreaterThan(0);
});
