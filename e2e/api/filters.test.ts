import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Hookwell } from "@/lib/client";
import { previewFilter } from "@/lib/services/endpoints/preview-filter";
import { listRoutingRows } from "@/lib/services/insights/routing-rows";
import { addEndpoint, bodyOf, publishAll } from "../support/calls";
import { diagnosis } from "../support/diagnosing";
import { type Instance, startInstance } from "../support/instance";
import { type Receiver, startReceiver } from "../support/receiver";

const ID = "820982911946154508";
const NEXT_ID = "820982911946154509";

let instance: Instance;
let receiver: Receiver;
beforeAll(async () => {
  [instance, receiver] = await Promise.all([startInstance(), startReceiver()]);
});
afterAll(() => Promise.all([instance.close(), receiver.close()]));

let tenants = 0;

/** An endpoint in a tenant of its own. Filters and data are text, since JavaScript would round their numbers. */
async function filtering(filter: string) {
  const tenant = `tenant-${++tenants}`;
  const request = `{"url":"${receiver.url}/${tenant}","tenant":"${tenant}","payloadFormat":"raw","filter":${filter}}`;
  const { id } = await bodyOf(201, instance.api("POST", "/v1/webhooks", request));
  return {
    id,
    tenant,
    change: (fields: string) => instance.api("PATCH", `/v1/webhooks/${id}`, fields),
    publish: (data: string) =>
      bodyOf(202, instance.api("POST", "/v1/events", `{"tenant":"${tenant}","type":"a","data":${data}}`)),
  };
}

async function passes(filter: string, data: string): Promise<boolean> {
  return (await (await filtering(filter)).publish(data)).deliveryCount === 1;
}

describe("a filter reads only the payload's own members", () => {
  test.each([
    ['{"amount.constructor.caller":1}', '{"amount":5}', false],
    ['{"a.toString.caller":1}', '{"a":{}}', false],
    ['{"a.b":1}', '{"a":[{"hasOwnProperty":1,"b":1}]}', true],
    ['{"a.length":2}', '{"a":[7,8]}', false],
    ['{"a.length":2}', '{"a":"xy"}', false],
    ['{"a.length":2}', '{"a":[{"length":2}]}', true],
    ['{"a.0":"x"}', '{"a":"xy"}', false],
    ['{"a.constructor.name":"Object"}', '{"a":{}}', false],
    ['{"valueOf":null}', "{}", true],
    [
      '{"constructor":"Ferrari","toJSON":{"constructor":1}}',
      '{"constructor":"Ferrari","toJSON":{"constructor":1}}',
      true,
    ],
    ['{"a.__proto__.b":1}', '{"a":{"__proto__":{"b":1}}}', true],
  ])("%s on %s: %s", async (filter, data, expected) => {
    expect(await passes(filter, data)).toBe(expected);
  });

  test("so one tenant's filter cannot fail a batch", async () => {
    const { tenant } = await filtering('{"amount.constructor.caller":1}');
    const events = [tenant, "bystander"].map((tenant) => ({ tenant, type: "a", data: { amount: 5 } }));
    expect(await publishAll(instance.api, events)).toHaveLength(2);
  });
});

describe("the largest filters do not hold up the largest event", () => {
  const list = <Item>(length: number, item: (n: number) => Item) => Array.from({ length }, (_, n) => item(n));
  const data = JSON.stringify({ a: list(100_000, (n) => n), b: list(30_000, (n) => ({ c: n })) });

  test.each([
    ["a long $in", { a: { $in: list(2_000, (n) => -1 - n) } }],
    ["a long $or of ranges", { $or: list(750, (n) => ({ a: { $lt: -n } })) }],
    ["many paths", { $or: list(1_000, (n) => ({ [`b.x${n}`]: 1 })) }],
    ["many objects", { b: { $in: list(1_200, (n) => ({ c: -1 - n })) } }],
  ])("%s, on ten endpoints", async (_name, filter) => {
    const { tenant, publish } = await filtering(JSON.stringify(filter));
    for (let more = 0; more < 9; more++) await addEndpoint(instance.api, { url: receiver.url, tenant, filter });
    const before = process.cpuUsage();
    expect(await publish(data)).toMatchObject({ deliveryCount: 0 });
    expect(process.cpuUsage(before).user / 1_000).toBeLessThan(1_500);
  });
});

describe("a number of any size", () => {
  test.each([
    [`{"id":${ID}}`, `{"id":${ID}}`, true],
    [`{"id":${ID}}`, `{"id":${NEXT_ID}}`, false],
    [`{"id":${ID}}`, `{"id":"${ID}"}`, false],
    [`{"id":{"$nin":[1,${ID}]}}`, `{"id":${NEXT_ID}}`, true],
    [`{"id":{"$gt":${ID}}}`, `{"id":[1,${NEXT_ID}]}`, true],
    [`{"id":{"$numberDecimal":"${ID}"}}`, `{"id":${ID}}`, true],
    ['{"n":0.1}', '{"n":0.10000000000000000001}', false],
    ['{"n":{"$gt":0}}', '{"n":1e-400}', true],
    ['{"n":1e400}', '{"n":10.0e399}', true],
    ['{"n":1.0}', '{"n":1}', true],
  ])("compares exactly: %s on %s: %s", async (filter, data, expected) => {
    expect(await passes(filter, data)).toBe(expected);
  });

  test("keeps its digits in every reply, and in a repeat of one", async () => {
    const filter = `{"id":{"$in":[${ID},0.10000000000000000001,1e400,100000000000000000000000,"${ID}"]}}`;
    const request = `{"url":"${receiver.url}","tenant":"digits","rateLimitPerSecond":0.50000000000000000001,"filter":${filter}}`;
    const create = (body: string) =>
      instance.api("POST", "/v1/webhooks", body, { headers: { "idempotency-key": "keeps-digits" } });
    const created = await create(request);
    const path = `/v1/webhooks/${created.body.id}`;
    for (const { text } of [
      created,
      await create(request),
      await instance.api("GET", path),
      await instance.api("GET", "/v1/webhooks?tenant=digits"),
      await instance.api("PATCH", path, { description: "Edited" }),
    ]) {
      expect(text).toContain(`"filter":${filter}`);
    }
    expect(created.body.rateLimitPerSecond).toBe(0.5);
    expect((await create(request.replace(ID, NEXT_ID))).body.error.code).toBe("idempotency_key_reused");
  });

  test("is unwrapped only in a filter, whatever a header is called", async () => {
    const fields = { url: receiver.url, tenant: "lookalike", headers: { $numberDecimal: "1" } };
    const created = await instance.api("POST", "/v1/webhooks", { ...fields, filter: { id: { $numberDecimal: ID } } });
    const path = `/v1/webhooks/${created.body.id}`;
    for (const { text } of [
      created,
      await instance.api("GET", path),
      await instance.api("GET", "/v1/webhooks?tenant=lookalike"),
      await instance.api("PATCH", path, { description: "Edited" }),
    ]) {
      expect(text).toContain(`"filter":{"id":${ID}},"headers":{"$numberDecimal":"****"}`);
    }
    const { webhooks } = new Hookwell({ apiKey: instance.rootKey, baseUrl: instance.url });
    expect((await webhooks.list({ tenant: "lookalike" })).data).toMatchObject([
      { headers: { $numberDecimal: "****" } },
    ]);
  });

  test("is a change if its last digit is, and old events are explained by the old digits", async () => {
    const { id, change, publish } = await filtering(`{"id":${ID},"n":1}`);
    const [earlier, later] = [`{"id":${NEXT_ID},"n":1}`, `{"id":${ID},"n":1}`];
    const left = await publish(earlier);
    await bodyOf(200, change(`{"filter":{"n":{"$numberDecimal":"1.0"},"id":${ID}}}`));
    expect(await instance.runtime.db.endpointRevision.count({ where: { endpointId: id } })).toBe(1);

    expect((await change(`{"filter":{"id":${NEXT_ID}}}`)).text).toContain(NEXT_ID);
    expect([await publish(earlier), await publish(later)]).toMatchObject([{ deliveryCount: 1 }, { deliveryCount: 0 }]);
    expect((await listRoutingRows(instance.context(), { id: left.id })).data).toMatchObject([
      { outcome: "filtered_out", atTheTime: { filter: `{"id":${ID},"n":1}` } },
    ]);
  });

  test("decides what a paused endpoint missed", async () => {
    const { id, tenant, change, publish } = await filtering(`{"id":${ID}}`);
    await change('{"status":"disabled"}');
    const wanted = await publish(`{"id":${ID}}`);
    await publish(`{"id":${NEXT_ID}}`);
    const routing = await instance.api("GET", `/v1/events/${wanted.id}/routing`);
    expect(routing.body.data).toMatchObject([{ outcome: "endpoint_disabled" }]);

    await change('{"status":"enabled"}');
    await bodyOf(202, instance.api("POST", `/v1/webhooks/${id}/recover`, { since: "2020-01-01" }));
    await instance.dispatch();
    const received = receiver.requests.filter(({ path }) => path === `/${tenant}`);
    expect(received.map(({ body }) => String(body))).toEqual([`{"id":${ID}}`]);
  });

  test("is quoted whole by the diagnosis", async () => {
    const { id, publish } = await filtering(`{"id":${ID}}`);
    await publish(`{"id":${NEXT_ID}}`);
    expect((await diagnosis(instance, id)).findings[0]?.evidence.join()).toContain(`{"id":${ID}}`);
  });

  test("written as a string is pointed out by the diagnosis and the preview", async () => {
    const { id, tenant, publish } = await filtering(`{"shop.id":"${ID}"}`);
    expect(await publish(`{"shop":{"id":${NEXT_ID}}}`)).toMatchObject({ deliveryCount: 0 });
    const hint = `The filter compares shop.id with the string "${ID}", but the data has a number there. Remove the quotes.`;
    const { findings } = await diagnosis(instance, id);
    expect(findings).toMatchObject([{ cause: "filtered_out", evidence: expect.arrayContaining([hint]) }]);
    expect(JSON.stringify(findings)).not.toContain(NEXT_ID);
    const preview = await previewFilter(instance.context(), { tenant, filter: { "shop.id": { $nin: [ID] } } });
    expect(preview).toMatchObject([{ matches: true, mismatches: [hint] }]);
  });

  test("goes through the client as a bigint, and comes back as plain JSON that can be sent again", async () => {
    const { webhooks, events } = new Hookwell({ apiKey: instance.rootKey, baseUrl: instance.url });
    const tenant = "client";
    const created = await webhooks.create({ url: receiver.url, tenant, filter: { id: BigInt(ID), n: { $ne: 5n } } });
    const filter = { id: { $numberDecimal: ID }, n: { $ne: 5 } };
    expect([created, ...(await webhooks.list({ tenant })).data]).toMatchObject([{ filter }, { filter }]);
    expect(await webhooks.update({ webhookId: created.id, filter })).toMatchObject({ updatedAt: created.updatedAt });

    const event = await instance.api("POST", "/v1/events", `{"tenant":"client","type":"a","data":{"id":${ID}}}`);
    expect(event.body.deliveryCount).toBe(1);
    expect((await events.retrieve(event.body.id)).data.data).toEqual({ id: Number(ID) });
    await expect(webhooks.update({ webhookId: created.id, filter: { id: Number(ID) } })).rejects.toMatchObject({
      code: "invalid_request",
      message: expect.stringContaining("bigint"),
    });
  });
});
