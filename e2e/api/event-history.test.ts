import { describe, expect, it } from "vitest";
import { refusal, startStage } from "../support/stage";

describe("resend", () => {
  it("sends an event to an endpoint of its tenant, subscribed or not, as often as asked", async () => {
    const stage = await startStage();
    const event = await stage.publish();
    const customer = await stage.customer(200, { eventTypes: ["other"], payloadFormat: "raw" });
    for (const _ of [1, 2]) {
      const resent = await stage.api("POST", `/v1/events/${event.id}/resend`, { webhookId: customer.id });
      expect(resent).toMatchObject({ status: 202, body: { status: "pending", replayed: true, replayOf: null } });
      await stage.dispatch();
    }
    expect(customer.requests.map(({ body }) => String(body))).toEqual(['{"total":12}', '{"total":12}']);
    expect(await stage.audited("event.resent")).toBe(2);
  });

  it("refuses another tenant's endpoint, a disabled one, a missing event and an erased payload", async () => {
    const stage = await startStage();
    const event = await stage.publish();
    const resend = async (webhookId: unknown, id = event.id) =>
      refusal(await stage.api("POST", `/v1/events/${id}/resend`, { webhookId }));
    const own = await stage.customer(200);

    expect(await resend(undefined)).toBe("400 invalid_request");
    expect(await resend("wh_missing")).toBe("404 webhook_not_found");
    expect(await resend((await stage.customer(200, { tenant: "other" })).id)).toBe("404 webhook_not_found");
    expect(await resend((await stage.customer(200, { status: "disabled" })).id)).toBe("422 webhook_endpoint_disabled");
    expect(await resend(own.id, "evt_missing")).toBe("404 event_not_found");
    await stage.api("DELETE", `/v1/events/${event.id}/payload`);
    expect(await resend(own.id)).toBe("422 webhook_delivery_event_unavailable");
    expect(await stage.deliveries()).toEqual([]);
  });
});

it("erasing a payload cancels what waits and keeps the history", async () => {
  const stage = await startStage();
  await stage.customer(200);
  await stage.customer(500, { retryPolicy: "extended" });
  const text = '{"z":1, "10":2,"id":9007199254740993,"p":1.10}';
  const { id } = (await stage.api("POST", "/v1/events", `{"type":"a","data":${text}}`)).body;
  await stage.dispatch();
  expect((await stage.api("GET", `/v1/events/${id}`)).text).toContain(`"data":${text}`);

  for (const _ of [1, 2]) expect((await stage.api("DELETE", `/v1/events/${id}/payload`)).status).toBe(204);

  expect((await stage.api("GET", `/v1/events/${id}`)).body).toMatchObject({ id, data: null, payloadAvailable: false });
  const deliveries = await stage.deliveries();
  expect(deliveries.map(({ status, attemptCount }) => `${status} ${attemptCount}`).sort()).toEqual([
    "canceled 1",
    "succeeded 1",
  ]);
  expect(await stage.audited("event.payload_erased")).toBe(1);
});

describe("the catalogue", () => {
  it("gains a type when it is published, pages, and has its notes replaced by PUT", async () => {
    const stage = await startStage();
    for (const type of ["a", "b/c", "d"]) await stage.publish({ type });
    const notes = { description: "Paid", firesWhen: "The bank confirms", example: { text: "\u0000" } };
    expect(await stage.api("PUT", "/v1/event-types/b%2Fc", notes)).toMatchObject({ status: 200, body: notes });

    const first = (await stage.api("GET", "/v1/event-types?limit=2")).body;
    expect(first.data).toMatchObject([
      { type: "d", description: null },
      { type: "b/c", ...notes },
    ]);
    const rest = await stage.api("GET", `/v1/event-types?cursor=${encodeURIComponent(first.nextCursor)}`);
    expect(rest.body).toMatchObject({ data: [{ type: "a" }], nextCursor: null });

    const replaced = await stage.api("PUT", "/v1/event-types/b%2Fc", { description: "New" });
    expect(replaced.body).toMatchObject({ description: "New", firesWhen: null, example: null });
    expect(refusal(await stage.api("PUT", "/v1/event-types/not%20a%20name", {}))).toBe("400 invalid_request");
  });

  it("refuses an example that it would have to round", async () => {
    const stage = await startStage();
    const reply = await stage.api("PUT", "/v1/event-types/a", '{"example":{"ids":[9007199254740993]}}');
    expect(refusal(reply)).toBe("400 invalid_request");
    expect(reply.body.error.message).toContain("example has a number too large");
    expect((await stage.api("GET", "/v1/event-types")).body.data).toEqual([]);
  });

  it("shows a tenant its own types and the described ones, and does not let it edit", async () => {
    const stage = await startStage();
    await stage.publish({ type: "own", tenant: "acme" });
    await stage.publish({ type: "private", tenant: "other" });
    await stage.publish({ type: "described", tenant: "other" });
    await stage.publish({ type: "internal", tenant: "_system" });
    await stage.api("PUT", "/v1/event-types/described", { description: "For all" });
    const typesFor = async (key: string) =>
      (await stage.api("GET", "/v1/event-types", undefined, { key })).body.data.map(
        (row: { type: string }) => row.type,
      );

    const key = await stage.key({ tenant: "acme" });
    expect(await typesFor(key)).toEqual(["described", "own"]);
    expect(await typesFor(await stage.key({}))).toEqual(["described", "private", "own"]);
    expect(await typesFor(await stage.key({ environment: "test" }))).toEqual([]);
    expect(refusal(await stage.api("PUT", "/v1/event-types/own", {}, { key }))).toBe("403 insufficient_scope");
  });
});
