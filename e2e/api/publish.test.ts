import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { publishAll } from "../support/calls";
import { startInstance } from "../support/instance";
import {
  deliveries,
  eventually,
  instanceForTest,
  numbersReceived,
  publishNumbered,
  subscribe,
} from "../support/sending";

const AWKWARD = '{"z":1,"10":2,"2":3,"id":9007199254740993,"p":1.10}';
const event = (data: string) => `{"type":"order.paid","data":${data}}`;

describe("payloads", () => {
  test("each format carries the published bytes, signed so that the stock library verifies them", async () => {
    const { api, dispatch } = await instanceForTest();
    const [envelope, raw, cloudevents] = [
      await subscribe(api),
      await subscribe(api, undefined, { payloadFormat: "raw" }),
      await subscribe(api, undefined, { payloadFormat: "cloudevents" }),
    ];
    const { status, body } = await api("POST", "/v1/events", event(AWKWARD));
    expect({ status, count: body.deliveryCount }).toEqual({ status: 202, count: 3 });
    expect(await dispatch()).toEqual({ attempted: 3, succeeded: 3, failed: 0 });

    const { id, createdAt } = body;
    expect(String(envelope.requests[0].body)).toBe(
      `{"id":"${id}","type":"order.paid","timestamp":"${createdAt}","data":${AWKWARD}}`,
    );
    expect(String(raw.requests[0].body)).toBe(AWKWARD);
    expect(String(cloudevents.requests[0].body)).toContain(`"data":${AWKWARD}}`);
    expect(JSON.parse(String(cloudevents.requests[0].body))).toMatchObject({ specversion: "1.0", id, time: createdAt });
    expect(cloudevents.requests[0].headers["content-type"]).toBe("application/cloudevents+json");
    for (const { secret, requests } of [envelope, raw, cloudevents]) {
      expect(() => new Webhook(secret).verify(requests[0].body, requests[0].headers)).not.toThrow();
    }
    expect((await api("GET", `/v1/events/${id}`)).text).toContain(AWKWARD);
  });

  test("a delivery keeps the format it was created with", async () => {
    const { api, dispatch } = await instanceForTest();
    const endpoint = await subscribe(api, undefined, { payloadFormat: "raw" });
    await api("POST", "/v1/events", event("1"));
    await api("PATCH", `/v1/webhooks/${endpoint.id}`, { payloadFormat: "envelope" });
    await dispatch();
    expect(String(endpoint.requests[0].body)).toBe("1");
  });

  test("the slack format escapes mentions, links and code fences", async () => {
    const { api, dispatch } = await instanceForTest();
    const { requests } = await subscribe(api, undefined, { payloadFormat: "slack" });
    await api("POST", "/v1/events", { type: "a", data: `\`\`\` <!channel> & <https://x|y> ${"😀".repeat(2000)}` });
    await dispatch();
    const { text } = JSON.parse(String(requests[0].body));
    expect(text).toContain("&lt;!channel&gt; &amp; &lt;https://x|y&gt;");
    expect(text.match(/```/g)).toHaveLength(2);
    expect(text).toMatch(/😀…```$/);
  });

  test("any JSON text comes out as it went in, whatever shares its commit", async () => {
    const { api, dispatch } = await instanceForTest();
    const { requests } = await subscribe(api, undefined, { payloadFormat: "raw" });
    const spaced = fc.tuple(fc.jsonValue({ stringUnit: "binary" }), fc.constantFrom("", "\t", "  "));
    const texts = [
      ...['"\\u0000"', '"\\ud800"', "null", "-0.0e+00", '{"data":1,"data":2}', '"\\\\"', '[ "]", "}" , "\\"" ]'],
      ...fc.sample(spaced, { seed: 7, numRuns: 150 }).map(([value, gap]) => JSON.stringify(value, null, gap)),
    ];
    const singles = await Promise.all(texts.map((text) => api("POST", "/v1/events", event(text))));
    const batch = await api("POST", "/v1/events/batch", `{"events":[${texts.map(event)}]}`);
    await dispatch();
    const received = new Map(requests.map(({ headers, body }) => [headers["webhook-id"], String(body)]));
    expect(singles.map(({ body }) => received.get(body.id))).toEqual(texts);
    expect(batch.body.data.map(({ id }: { id: string }) => received.get(id))).toEqual(texts);
  });

  test.each([
    ["a byte-order mark", '\uFEFF{"type":"a","data":"x"}', '"x"'],
    ["Windows line ends and indentation", '{\r\n\t"data" : [1,\r\n 2] ,\r\n\t"type":"a"\r\n}\r\n', "[1,\r\n 2]"],
    ["other scripts", '{"reference":"注文-1","type":"a","data":"Привет 👋"}', '"Привет 👋"'],
    ["an escaped name", '{"type":"a","d\\u0061ta":true}', "true"],
    ["a reference that says data", '{"reference":"data","type":"a","data":5}', "5"],
  ])("a body with %s is read as it was meant", async (_, body, data) => {
    const { api, dispatch } = await instanceForTest();
    const { requests } = await subscribe(api, undefined, { payloadFormat: "raw" });
    expect((await api("POST", "/v1/events", body)).status).toBe(202);
    await dispatch();
    expect(String(requests[0].body)).toBe(data);
  });
});

describe("refusals", () => {
  test("name the cause and store nothing", async () => {
    const { api, runtime } = await instanceForTest();
    const nested = (levels: number) => event("[".repeat(levels) + "]".repeat(levels));
    const batch = (...events: string[]) => `{"events":[${events}]}`;
    const cases: [string, string | Buffer, number, RegExp][] = [
      ["", '{"type":"a","data":', 400, /not valid JSON/],
      ["", Buffer.from('{"type":"a","data":"\xe9"}', "latin1"), 400, /UTF-8/],
      ["", '{"type":"a"}', 400, /^data is required/],
      ["", '{"type":"a b","data":1}', 400, /^type/],
      ["", '{"type":"a","data":1,"tennant":"x"}', 400, /^tennant/],
      ["", '{"type":"a","data":1,"reference":"\\u0000"}', 400, /^reference/],
      ["", '{"type":"a","data":1,"data":2}', 400, /twice/],
      ["", nested(129), 400, /128/],
      ["/batch", batch(event("1"), '{"data":1}'), 400, /^events\[1\]\.type/],
      ["/batch", batch(event("1"), event(`"${"x".repeat(2 ** 20)}"`)), 413, /^events\[1\].*1 MiB/],
      ["/batch", batch(...Array(1001).fill(event("1"))), 413, /1,000/],
      ["/batch", `{"events":[${event("1")}],"events":[${event("2")}]}`, 400, /twice/],
      ["/batch", batch(), 400, /at least one/],
    ];
    for (const [path, body, status, message] of cases) {
      const reply = await api("POST", `/v1/events${path}`, body);
      expect([reply.status, reply.body.error.message]).toEqual([status, expect.stringMatching(message)]);
    }
    expect(await runtime.db.event.count()).toBe(0);
    expect(await runtime.db.eventType.count()).toBe(0);
    expect((await api("POST", "/v1/events", nested(128))).status).toBe(202);
  });

  test("a mangled body is accepted with the data that it means, or refused, but is never a 500", async () => {
    const { api } = await instanceForTest();
    const valid = '{"type":"a.b","tenant":"t","data":{"k":["v\\"",1.5,null]},"reference":"r"}';
    const edits = fc.array(fc.tuple(fc.nat(valid.length), fc.nat(3), fc.constantFrom(...'{}[]",:\\ 1é\0', "")), {
      minLength: 1,
      maxLength: 2,
    });
    let accepted = 0;
    for (const changes of fc.sample(edits, { seed: 11, numRuns: 400 })) {
      const text = changes.reduce((body, [at, cut, put]) => body.slice(0, at) + put + body.slice(at + cut), valid);
      const { status, body } = await api("POST", "/v1/events", text);
      expect([202, 400], text).toContain(status);
      if (status === 400) continue;
      accepted++;
      expect((await api("GET", `/v1/events/${body.id}`)).body.data).toEqual(JSON.parse(text).data);
    }
    expect(accepted).toBeGreaterThan(10);
  });

  test("a row that the database refuses fails only its own request", async () => {
    const { api, runtime } = await instanceForTest();
    await runtime.pool.query("ALTER TABLE event ADD CHECK (reference <> 'poison')");
    const references = ["a", "b", "poison", "c", "d"];
    const replies = await Promise.all(
      references.map((reference) => api("POST", "/v1/events", { type: "a", data: 1, reference })),
    );
    expect(replies.map(({ status }) => status)).toEqual([202, 202, 500, 202, 202]);
    expect(await runtime.db.event.count()).toBe(4);
  });

  test("intake that is full refuses the excess, and stores all that it accepted", async () => {
    const { runtime } = await instanceForTest();
    const big = { type: "a", tenant: "default", reference: null, data: Buffer.alloc(2 ** 20, "1"), value: 1 };
    const outcomes = await Promise.allSettled(
      Array.from({ length: 80 }, () => runtime.intake.publish("live", [big], null)),
    );
    const refused = outcomes.filter((outcome) => outcome.status === "rejected");
    expect(new Set(refused.map(({ reason }) => reason.code))).toEqual(new Set(["service_unavailable"]));
    expect(await runtime.db.event.count()).toBe(80 - refused.length);
  });
});

describe("large publishes", () => {
  const data = Buffer.from(JSON.stringify("x".repeat(2 ** 20 - 100)));

  test("keep their place among small ones at an ordered endpoint", async () => {
    const { api } = await instanceForTest({ dispatch: true });
    const endpoint = await subscribe(api, undefined, { ordered: true });
    await publishNumbered(api, 1);
    await publishAll(
      api,
      [1, 2, 3, 4, 5].map((n) => ({ type: "a", data: { n, text: String(data) } })),
    );
    await publishNumbered(api, 1, 6);
    await eventually(() => expect(numbersReceived(endpoint)).toEqual([0, 1, 2, 3, 4, 5, 6]));
  });

  test("take turns by tenant, and are all stored before intake closes", async () => {
    const { api, runtime } = await instanceForTest();
    // A tenant's first publish waits for its routes to load, by which time the others' turns could be over.
    await publishAll(
      api,
      ["busy", "other"].map((tenant) => ({ type: "a", tenant, data: {} })),
    );
    await runtime.db.event.deleteMany();
    for (const tenant of ["busy", "busy", "busy", "other"]) {
      void runtime.intake.publish("live", Array(5).fill({ type: "a", tenant, reference: null, data }), null);
    }
    await runtime.intake.close();
    const stored = await runtime.db.event.findMany({ select: { tenant: true }, orderBy: { id: "asc" } });
    expect(stored).toHaveLength(20);
    expect(stored.at(-1)).toEqual({ tenant: "busy" });
  });
});

describe("idempotency", () => {
  const headers = { "idempotency-key": "order-1234" };

  test("twenty simultaneous publishes through two servers make one event and equal replies", async () => {
    const first = await instanceForTest();
    const second = await startInstance({ settings: first.runtime.settings });
    await subscribe(first.api);
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, i) => (i % 2 ? first : second).api("POST", "/v1/events", event("1"), { headers })),
    );
    await second.close();
    expect(new Set(replies.map(({ status, text }) => `${status} ${text}`))).toEqual(
      new Set([`202 ${replies[0].text}`]),
    );
    expect(await first.runtime.db.event.count()).toBe(1);
    expect(await deliveries(first.api)).toHaveLength(1);
  });

  test("a key is refused for another request, and is free in another tenant", async () => {
    const { api } = await instanceForTest();
    const batch = { events: [{ type: "a", data: 1 }] };
    const original = await api("POST", "/v1/events/batch", batch, { headers });
    expect((await api("POST", "/v1/events/batch", batch, { headers })).body).toEqual(original.body);
    const reused = await api("POST", "/v1/events", batch.events[0], { headers });
    expect([reused.status, reused.body.error.code]).toEqual([409, "idempotency_key_reused"]);
    expect((await api("POST", "/v1/events", { type: "a", data: 2, tenant: "other" }, { headers })).status).toBe(202);
  });
});

describe("routing", () => {
  test("an event reaches the endpoints of its tenant whose types and filter match", async () => {
    const { api, dispatch } = await instanceForTest();
    const all = await subscribe(api, undefined, { eventTypes: ["*", "order.*", "order.paid"] });
    const large = await subscribe(api, undefined, { filter: { n: { $gte: 2 } } });
    const otherType = await subscribe(api, undefined, { eventTypes: ["order", "orders.*"] });
    const otherTenant = await subscribe(api, undefined, { tenant: "acme" });
    await publishNumbered(api, 4);
    await dispatch();
    expect([all, large, otherType, otherTenant].map((r) => numbersReceived(r).sort())).toEqual([
      [0, 1, 2, 3],
      [2, 3],
      [],
      [],
    ]);
  });

  test("a change made on one server applies to the very next publish on another", async () => {
    const first = await instanceForTest();
    const second = await startInstance({ settings: first.runtime.settings });
    const count = async () => (await second.api("POST", "/v1/events", event("1"))).body.deliveryCount;
    const counts = [await count()];
    const { id } = await subscribe(first.api);
    counts.push(await count());
    for (const change of [
      { status: "disabled" },
      { status: "enabled" },
      { eventTypes: ["x"] },
      { eventTypes: ["*"] },
    ]) {
      await first.api("PATCH", `/v1/webhooks/${id}`, change);
      counts.push(await count());
    }
    await first.api("DELETE", `/v1/webhooks/${id}`);
    counts.push(await count());
    await second.close();
    expect(counts).toEqual([0, 1, 0, 1, 0, 1, 0]);
  });
});
