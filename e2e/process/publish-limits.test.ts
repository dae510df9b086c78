import { existsSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { withConnection } from "@/lib/db/connection";
import type { ApiReply } from "../support/api";
import { addEndpoint, changeEndpoint, publishOne } from "../support/calls";
import { insertEndpoints } from "../support/endpoint-copies";
import { type Server, startHookwell } from "../support/process";
import { expectRefusal } from "../support/scene";

const MIB = 2 ** 20;

// It sends nothing, so its memory is that of publishing alone.
let server: Server;
beforeAll(async () => {
  server = await startHookwell({ env: { HOOKWELL_DISPATCH: "off" } });
});
afterAll(() => server.stop("SIGKILL"));

function sql(text: string, values: unknown[] = []) {
  return withConnection(server.env.DATABASE_URL, async (client) => (await client.query(text, values)).rows);
}

/** Only Linux tells. */
function expectPeakMemoryUnder(megabytes: number): void {
  const status = `/proc/${server.child.pid}/status`;
  if (!existsSync(status)) return;
  expect(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))?.[1]) / 1024).toBeLessThan(megabytes);
}

describe("a body within the limit on its size", () => {
  const list = (item: string, bytes: number) =>
    `${`${item},`.repeat(Math.floor(bytes / (item.length + 1)) - 1)}${item}`;
  const members = (count: number) => Array.from({ length: count }, (_, i) => `"${i.toString(36)}_":0`).join();
  const batch = (event: string, count = 1) => `{"events":[${Array(count).fill(event)}]}`;
  const [some, most] = [MIB - 100, 16 * MIB - 100];

  test.each<[string, () => string, number, string]>([
    ["millions of events", () => batch(list("{}", most)), 413, "1,000"],
    ["events full of objects", () => batch(`{"type":"a","data":[${list("{}", some)}]}`, 16), 202, ""],
    ["one huge event", () => batch(`{"type":"a","data":[${list("[]", most)}]}`), 413, "events[0]: The event is over"],
    ["a huge unknown member", () => `{"events":[],"x":[${list("{}", most)}]}`, 400, "x is not accepted"],
    ["huge unknown fields", () => batch(`{"type":"a","data":1,"x":[${list("{}", some)}]}`, 16), 400, "events[0].x"],
    ["lists for events", () => batch(`[${list("{}", some)}]`, 16), 400, "events[0] must be a JSON object"],
    ["a huge list for a body", () => `[${list("{}", most)}]`, 400, "must be a JSON object"],
    ["a million members", () => `{${members(1_500_000)}}`, 400, "too many fields"],
    [
      "events with countless fields",
      () => batch(`{${members(100_000)}}`, 16),
      400,
      "events[0]: The event has too many",
    ],
    ["a huge name", () => `{"${"x".repeat(most)}":1}`, 400, "is not accepted"],
    ["nothing but depth", () => "[".repeat(most), 400, "128"],
    ["a fault at its very end", () => `{"x":[${list("{}", most)}]`, 400, "not valid JSON"],
  ])("with %s takes little memory and gets a short answer", async (_, body, status, words) => {
    const reply = await server.api("POST", "/v1/events/batch", body());
    expect([reply.status, reply.body.error?.message ?? ""]).toEqual([status, expect.stringContaining(words)]);
    expect(reply.text.length).toBeLessThan(3_000);
    expectPeakMemoryUnder(450);
  });
});

describe("the deliveries of one request", () => {
  /** Makes one endpoint and copies it, which is far quicker than the API. Returns the original's id. */
  async function addEndpoints(tenant: string, count: number, fields: object = {}): Promise<string> {
    const { id } = await addEndpoint(server.api, { tenant, url: server.url, ...fields });
    await sql(
      insertEndpoints(`SELECT copy.* FROM endpoint e, generate_series(2, $2) n,
         jsonb_populate_record(e, jsonb_build_object('id', e.id || n)) copy WHERE e.id = $1`),
      [id, count],
    );
    return id;
  }

  function publishBatch(tenant: string, count: number, key?: string): Promise<ApiReply> {
    const events = Array.from({ length: count }, (_, n) => ({ tenant, type: "a", data: { n } }));
    return server.api("POST", "/v1/events/batch", { events }, key ? { headers: { "idempotency-key": key } } : {});
  }

  async function stored(tenant: string): Promise<{ events: number; deliveries: number }> {
    const [counts] = await sql(
      `SELECT (SELECT count(*)::int FROM event WHERE tenant = $1) AS events,
         (SELECT count(*)::int FROM queued_delivery WHERE tenant = $1) AS deliveries`,
      [tenant],
    );
    return counts;
  }

  test.each([
    ["plain", {}],
    ["filtered", { filter: { n: { $gte: 0 } } }],
  ])("are refused past the limit, with %s endpoints, and the key stays free", async (tenant, fields) => {
    await addEndpoints(tenant, 1_000, fields);
    expectRefusal(await publishBatch(tenant, 1_000, "order-1234"), 413, "payload_too_large", "100,000", "Split");
    expect(await stored(tenant)).toEqual({ events: 0, deliveries: 0 });
    expect((await publishBatch(tenant, 3, "order-1234")).status).toBe(202);
    expect(await stored(tenant)).toEqual({ events: 3, deliveries: 3_000 });
    expectPeakMemoryUnder(450);
  });

  test("at the limit go in together and in order, hold up nobody else, and can be asked for again", async () => {
    const extra = await addEndpoints("wide", 101);
    expect((await publishBatch("wide", 1_000)).status).toBe(413);
    await changeEndpoint(server.api, extra, { status: "disabled" });

    // The batch's statement is kept waiting for its key, for as long as the other tenant needs.
    const first = await withConnection(server.env.DATABASE_URL, async (client) => {
      await client.query(`BEGIN; INSERT INTO idempotency_key (key, tenant, environment, request_digest, result)
        VALUES ('order-1234', 'wide', 'live', '', '')`);
      const reply = publishBatch("wide", 1_000, "order-1234");
      const waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
      await expect.poll(() => sql(waiting)).toHaveLength(1);
      await publishOne(server.api, { tenant: "other", type: "a", data: 1 });
      expect(await stored("wide")).toEqual({ events: 0, deliveries: 0 });
      await client.query("ROLLBACK");
      return reply;
    });
    expect(first.status).toBe(202);
    const queued = await sql("SELECT event_id FROM queued_delivery WHERE endpoint_id = $1 ORDER BY seq", [`${extra}2`]);
    expect(queued.map((row) => row.event_id)).toEqual(first.body.data.map(({ id }: { id: string }) => id));

    await changeEndpoint(server.api, extra, { status: "enabled" });
    expect((await publishBatch("wide", 1_000, "order-1234")).body).toEqual(first.body);
    expect(await stored("wide")).toEqual({ events: 1_000, deliveries: 100_000 });
    expectPeakMemoryUnder(450);
  });
});
