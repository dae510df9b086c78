import { expect, test } from "vitest";
import { change, diagnosis, fire } from "@/e2e/support/diagnosing";
import { deliveries, instanceForTest, subscribe } from "@/e2e/support/sending";

const saying = (...parts: string[]) => expect.arrayContaining(parts.map((part) => expect.stringContaining(part)));

test("a paused endpoint says who paused it and how many events it missed", async () => {
  const instance = await instanceForTest();
  const { id } = await subscribe(instance.api, undefined, { eventTypes: ["order.*"] });
  await fire(instance, ["order.paid"]);
  const { body } = await instance.api("POST", "/v1/api-keys", { name: "Deploy script", scopes: ["endpoints:write"] });
  await instance.api("PATCH", `/v1/webhooks/${id}`, { status: "disabled" }, { key: body.key });
  await change(instance, id, { description: "Edited later" });
  await fire(instance, ["order.paid", "order.sent", "invoice.paid"]);
  await fire(instance, ["order.paid"], { tenant: "other" });
  expect(await diagnosis(instance, id)).toMatchObject({
    health: "disabled",
    findings: [{ cause: "endpoint_disabled", count: 2, evidence: saying("Deploy script", "missed 2 events") }],
  });
});

test("an endpoint that was disabled automatically says so, above the failure behind it", async () => {
  const instance = await instanceForTest();
  const { id } = await subscribe(instance.api, () => 410, { retryPolicy: { delaysSeconds: [] }, autoDisableAfter: 2 });
  for (let round = 0; round < 2; round++) await fire(instance, ["a"]);
  expect((await diagnosis(instance, id)).findings).toMatchObject([
    { cause: "endpoint_disabled", count: 0, evidence: saying("2 deliveries in a row") },
    { cause: "gone", count: 2 },
  ]);
});

test.each([
  ["Invoice.Paid", "invoice.paid"],
  ["invoice_payed", "invoice.paid"],
  ["invoices.*", "invoice.*"],
  ["refund.issued", null],
])("a subscription to %s is a near miss of %s", async (pattern, meant) => {
  const instance = await instanceForTest();
  const { id } = await subscribe(instance.api, undefined, { eventTypes: [pattern] });
  await fire(instance, ["invoice.paid", "invoice.paid", "order.sent"]);
  await fire(instance, ["refund.issue"], { tenant: "other" });
  const { health, findings } = await diagnosis(instance, id);
  expect(health).toBe("idle");
  expect(findings).toMatchObject([
    { cause: "not_subscribed", count: 3, evidence: saying("order.sent and invoice.paid") },
  ]);
  expect(findings[0]?.evidence.filter((line) => line.includes("misspelling"))).toEqual(
    meant ? [`It is subscribed to ${pattern}, which is likely a misspelling of ${meant}.`] : [],
  );
});

test("a filter that lets nothing through is found, also after an earlier success", async () => {
  const instance = await instanceForTest();
  const { id } = await subscribe(instance.api, undefined, { eventTypes: ["a"] });
  await fire(instance, ["a"]);
  await change(instance, id, { filter: { total: "5" } });
  await fire(instance, ["a", "a", "b"]);
  expect((await diagnosis(instance, id)).findings).toMatchObject([
    { cause: "filtered_out", count: 2, evidence: saying('{"total":"5"}') },
  ]);
  await fire(instance, ["a"], { data: { total: "5" } });
  expect((await diagnosis(instance, id)).findings).toEqual([]);
});

test("a delivery that waits, or was canceled, is not taken for one that was filtered out", async () => {
  const instance = await instanceForTest();
  const { id } = await subscribe(instance.api, undefined, { filter: { total: 5 } });
  await instance.api("POST", "/v1/events", { type: "a", data: { total: 5 } });
  expect((await diagnosis(instance, id)).findings).toEqual([]);
  const [delivery] = await deliveries(instance.api);
  expect((await instance.api("POST", `/v1/webhook-deliveries/${delivery.id}/cancel`)).status).toBe(200);
  expect((await diagnosis(instance, id)).findings).toEqual([]);
});

test("an ordered endpoint names the delivery that holds the rest", async () => {
  const instance = await instanceForTest();
  const ordered = await subscribe(instance.api, () => 500, { ordered: true });
  const unordered = await subscribe(instance.api, () => 500);
  const [eventId] = await fire(instance, ["a", "a", "a"]);
  const [head] = await deliveries(instance.api, `eventId=${eventId}&webhookId=${ordered.id}`);
  expect((await diagnosis(instance, ordered.id)).findings).toMatchObject([
    { cause: "blocked_by_order", count: 2, sampleDeliveryId: head.id, evidence: saying(head.id) },
    { cause: "server_error", count: 1 },
  ]);
  expect((await diagnosis(instance, unordered.id)).findings).toMatchObject([{ cause: "server_error", count: 3 }]);
});

test("with no events it says when its types fire, and nothing of another tenant's", async () => {
  const instance = await instanceForTest();
  await instance.api("PUT", "/v1/event-types/invoice.paid", { firesWhen: "The bank confirms the payment." });
  await instance.api("PUT", "/v1/event-types/order.sent", { firesWhen: "The parcel leaves." });
  const { id } = await subscribe(instance.api, undefined, { tenant: "acme", eventTypes: ["invoice.*"] });
  await fire(instance, ["invoice.takeover"], { tenant: "other" });
  const result = await diagnosis(instance, id);
  expect(result).toMatchObject({
    health: "idle",
    lastSuccessAt: null,
    findings: [{ cause: "no_events", evidence: saying("tenant acme", "The bank confirms the payment.") }],
  });
  expect(JSON.stringify(result)).not.toMatch(/takeover|parcel/);
});
