import { expect, test } from "vitest";
import { change, fire } from "@/e2e/support/diagnosing";
import { deliveries, instanceForTest, subscribe } from "@/e2e/support/sending";

test("each endpoint is judged by how it was set up when the event was published", async () => {
  const instance = await instanceForTest();
  const { api } = instance;
  const add = async (fields: object = {}) => (await subscribe(api, undefined, fields)).id;
  const stopped = { status: "disabled", filter: { total: { $gt: 9 } } };
  const matched = await add({ filter: { total: 5 } });
  const unsubscribed = await add({ ...stopped, eventTypes: ["b"] });
  const filtered = await add(stopped);
  const disabled = await add({ status: "disabled" });
  const deletedAfter = await add();
  await api("DELETE", `/v1/webhooks/${await add()}`);
  await add({ tenant: "other" });
  const [eventId] = await fire(instance, ["a"]);

  const later = await add();
  await api("DELETE", `/v1/webhooks/${deletedAfter}`);
  await change(instance, matched, { eventTypes: ["b"], status: "disabled" });
  for (const id of [unsubscribed, filtered, disabled])
    await change(instance, id, { eventTypes: ["*"], filter: null, status: "enabled" });

  const deliveryTo = async (id: string) => (await deliveries(api, `webhookId=${id}`))[0].id;
  const expected = [
    { webhookId: later, outcome: "created_later", deliveryId: null },
    { webhookId: deletedAfter, outcome: "matched", deliveryId: await deliveryTo(deletedAfter) },
    { webhookId: disabled, outcome: "endpoint_disabled", deliveryId: null },
    { webhookId: filtered, outcome: "filtered_out", deliveryId: null },
    { webhookId: unsubscribed, outcome: "not_subscribed", deliveryId: null },
    { webhookId: matched, outcome: "matched", deliveryId: await deliveryTo(matched) },
  ];
  const routing = async (query = "") => (await api("GET", `/v1/events/${eventId}/routing${query}`)).body;
  expect(await routing()).toEqual({ data: expected, nextCursor: null });

  const first = await routing("?limit=4");
  expect([...first.data, ...(await routing(`?cursor=${first.nextCursor}`)).data]).toEqual(expected);

  const resent = await api("POST", `/v1/events/${eventId}/resend`, { webhookId: disabled });
  expect((await routing()).data[2]).toMatchObject({ outcome: "endpoint_disabled", deliveryId: resent.body.id });
});

test("an erased payload leaves the outcomes as they were", async () => {
  const instance = await instanceForTest();
  for (const total of [5, 6]) await subscribe(instance.api, undefined, { filter: { total } });
  const [eventId] = await fire(instance, ["a"]);
  expect((await instance.api("DELETE", `/v1/events/${eventId}/payload`)).status).toBe(204);
  const { body } = await instance.api("GET", `/v1/events/${eventId}/routing`);
  expect(body.data).toMatchObject([{ outcome: "filtered_out" }, { outcome: "matched" }]);
});
