import { describe, expect, it } from "vitest";
import { applyRetention } from "@/lib/services/retention/apply";
import { bodyOf } from "../support/calls";
import { whileLocked } from "../support/held-lock";
import type { ReceiverHandler } from "../support/receiver";
import { eventually, gate, publishNumbered } from "../support/sending";
import { type Stage, startStage } from "../support/stage";

const PRIVATE = "Rosenweg 12";
const DATA = { data: { street: PRIVATE, note: 'a "quoted" \\ note', preview: "x" } };
const RETRY_IN_AN_HOUR = { retryPolicy: { delaysSeconds: [3600] } };

const echoing =
  (status: number): ReceiverHandler =>
  ({ body }, response) =>
    void response.writeHead(status).end(body);

/** The tables in which the text stands, in clear or sealed. */
async function tablesHolding({ runtime: { pool, db, cipher } }: Stage, text: string): Promise<string[]> {
  const { rows } = await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
  const found: string[] = [];
  for (const { tablename } of rows) {
    const { rowCount } = await pool.query(`SELECT FROM ${tablename} t WHERE strpos(t::text, $1) > 0`, [text]);
    if (rowCount) found.push(tablename);
  }
  const results = await db.idempotencyKey.findMany();
  return results.some(({ result }) => cipher.open(result).includes(text)) ? [...found, "idempotency_key"] : found;
}

describe("erasing a payload", () => {
  it("removes what receivers echoed of it, wherever that was copied, and nothing else", async () => {
    const stage = await startStage();
    const failing = await stage.customer(echoing(422));
    const retrying = await stage.customer(echoing(422), RETRY_IN_AN_HOUR);
    await stage.customer(echoing(200));
    const other = await stage.publish({ data: { street: "Kept Street" } });
    await stage.dispatch();
    const { id } = await stage.publish(DATA);
    await stage.dispatch();
    const waiting = await stage.delivery(`eventId=${id}&webhookId=${retrying.id}`);
    const retry = () =>
      stage.api("POST", `/v1/webhook-deliveries/${waiting.id}/retry`, undefined, {
        headers: { "idempotency-key": "retry-once" },
      });
    const diagnose = async () => (await stage.api("GET", `/v1/webhooks/${failing.id}/diagnosis`)).text;
    const before = await stage.deliveries(`eventId=${id}`);
    for (const text of [(await retry()).text, (await retry()).text, await diagnose()]) expect(text).toContain(PRIVATE);

    await bodyOf(204, stage.api("DELETE", `/v1/events/${id}/payload`));

    expect(await tablesHolding(stage, PRIVATE)).toEqual([]);
    for (const text of [(await retry()).text, await diagnose()]) expect(text).not.toContain(PRIVATE);
    expect(await stage.deliveries(`eventId=${id}`)).toMatchObject(
      before.map(({ attempts }) => ({ attempts, responsePreview: null })),
    );
    for (const kept of await stage.deliveries(`eventId=${other.id}`)) expect(kept.responsePreview).toContain("Kept");
  });

  it.each([200, 422])("keeps no preview of a %i that answers an attempt already in flight", async (status) => {
    const stage = await startStage({ dispatch: true });
    const held = gate();
    const customer = await stage.customer(async (...call) => {
      await held.handler(...call);
      echoing(status)(...call);
    }, RETRY_IN_AN_HOUR);
    const { id } = await stage.publish(DATA);
    await eventually(() => expect(customer.requests).toHaveLength(1));
    await bodyOf(204, stage.api("DELETE", `/v1/events/${id}/payload`));
    held.open(status);

    await eventually(async () => expect(await stage.delivery()).toMatchObject({ responseStatus: status }));
    expect(await tablesHolding(stage, PRIVATE)).toEqual([]);
  });

  it("leaves no preview and no retry while the event's attempts are being recorded", async () => {
    const stage = await startStage({ dispatch: true });
    for (let i = 0; i < 10; i++) await stage.customer(echoing(422), RETRY_IN_AN_HOUR);
    const publishAndErase = async () => {
      for (let round = 0; round < 8; round++) {
        const { id } = await stage.publish(DATA);
        await bodyOf(204, stage.api("DELETE", `/v1/events/${id}/payload`));
      }
    };
    await Promise.all([publishAndErase(), publishAndErase(), publishAndErase()]);

    await eventually(async () => expect(await stage.runtime.db.queuedDelivery.count()).toBe(0), 15_000);
    expect(await stage.runtime.db.finishedDelivery.count({ where: { attemptCount: 1 } })).toBeGreaterThan(0);
    expect(await tablesHolding(stage, PRIVATE)).toEqual([]);
  });

  it("does not deadlock with the retention that is deleting the event", async () => {
    const stage = await startStage();
    await stage.customer(echoing(200));
    const { id } = await stage.publish(DATA);
    await stage.dispatch();
    await stage.runtime.pool.query("UPDATE installation SET retention_days = 1e-9");
    const calls = await whileLocked(stage, "LOCK TABLE wakeup", async (untilWaiting) => {
      const erasing = stage.api("DELETE", `/v1/events/${id}/payload`);
      await untilWaiting(1);
      const expiring = applyRetention(stage.runtime);
      await Promise.race([expiring, untilWaiting(2).catch(() => {})]);
      return [bodyOf(204, erasing), expiring];
    });
    await Promise.all(calls);
    expect(await tablesHolding(stage, PRIVATE)).toEqual([]);
  });
});

describe("payload retention", () => {
  const NO_PAYLOADS = { settings: { retentionDays: 30, payloadRetentionDays: 1e-9 } };
  const expire = async ({ runtime }: Stage) => {
    while (await applyRetention(runtime));
  };

  it("removes the previews with the payload, also of a delivery that finishes later", async () => {
    const stage = await startStage(NO_PAYLOADS);
    await stage.customer(echoing(200));
    await stage.customer(echoing(422), RETRY_IN_AN_HOUR);
    await stage.publish(DATA);
    await stage.dispatch();
    await expire(stage);
    expect(await tablesHolding(stage, PRIVATE)).toEqual(["queued_delivery"]);

    await stage.api("POST", `/v1/webhook-deliveries/${(await stage.delivery("status=pending")).id}/cancel`);
    await eventually(async () => {
      await expire(stage);
      expect(await tablesHolding(stage, PRIVATE)).toEqual([]);
    }, 10_000);
  });

  it("removes the previews of what was erased before a longer retention was set", async () => {
    const stage = await startStage();
    const { db } = stage.runtime;
    await stage.customer(echoing(200));
    const { id } = await stage.publish(DATA);
    await stage.dispatch();
    // As a release that kept previews left it.
    await db.event.updateMany({ data: { data: null } });
    await db.bookmark.deleteMany({ where: { name: { startsWith: "retention." } } });
    await db.bookmark.create({ data: { name: "retention.payloads", value: id } });
    await expire(stage);
    expect(await tablesHolding(stage, PRIVATE)).toEqual([]);
  });

  it("leaves the previews of payloads that are still kept", async () => {
    const stage = await startStage();
    await stage.customer(200);
    await publishNumbered(stage.api, 1);
    await stage.dispatch();
    await expire(stage);
    expect((await stage.delivery()).responsePreview).toBe("ok");
  });
});
