import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PORTAL_PERMISSIONS, ROLE_PERMISSIONS } from "@/lib/schemas/actor";
import { listEndpointActivity } from "@/lib/services/audit/list";
import { revealSecret } from "@/lib/services/endpoints/reveal-secret";
import { updateEndpoint } from "@/lib/services/endpoints/update";
import type { ApiReply } from "../support/api";
import { type Instance, startInstance } from "../support/instance";
import { type Receiver, startReceiver } from "../support/receiver";
import { expectRefusal } from "../support/scene";

let instance: Instance;
let receiver: Receiver;
beforeAll(async () => {
  [instance, receiver] = await Promise.all([startInstance(), startReceiver()]);
});
afterAll(() => Promise.all([instance.close(), receiver.close()]));

const create = (fields: object = {}) =>
  instance.api("POST", "/v1/webhooks", { url: receiver.url, tenant: randomUUID(), ...fields });
const patch = (id: string, fields: unknown) => instance.api("PATCH", `/v1/webhooks/${id}`, fields);
const ids = (reply: ApiReply): string[] => reply.body.data.map(({ id }: { id: string }) => id);

describe("creating", () => {
  test("fills in the defaults, and shows the secret this once", async () => {
    const { status, body } = await instance.api("POST", "/v1/webhooks", { url: receiver.url });
    const { secret, ...endpoint } = body;
    expect(status).toBe(201);
    expect(secret).toMatch(/^whsec_[A-Za-z0-9+/]{43}=$/);
    expect(endpoint).toEqual({
      id: expect.stringMatching(/^wh_/),
      url: receiver.url,
      allowHttp: false,
      externalId: null,
      tenant: "default",
      description: "",
      eventTypes: ["*"],
      filter: null,
      headers: {},
      payloadFormat: "envelope",
      retryPolicy: "extended",
      autoDisableAfter: 12,
      timeoutSeconds: 10,
      maxConcurrency: 32,
      rateLimitPerSecond: null,
      ordered: false,
      status: "enabled",
      disabledReason: null,
      consecutiveFailures: 0,
      failingSince: null,
      createdAt: expect.stringMatching(/\.\d{3}Z$/),
      updatedAt: body.createdAt,
    });
    expect(Math.abs(Date.parse(body.createdAt) - Date.now())).toBeLessThan(600_000);
    expect((await instance.api("GET", `/v1/webhooks/${body.id}`)).body).toEqual(endpoint);
    expect((await instance.api("GET", "/v1/webhooks?tenant=default")).body).toEqual({
      data: [endpoint],
      nextCursor: null,
    });
  });

  test("keeps every field that it is given", async () => {
    const fields = {
      allowHttp: true,
      externalId: "crm/42",
      description: "請求書 💸",
      eventTypes: ["invoice.*", "user:created"],
      filter: { $or: [{ "total.amount": { $gte: 1.5 } }, { plan: { $in: ["pro", null] } }] },
      secret: `whsec_${Buffer.alloc(24, 7).toString("base64")}`,
      payloadFormat: "cloudevents",
      retryPolicy: { delaysSeconds: [1, 604_800] },
      autoDisableAfter: 3,
      timeoutSeconds: 30,
      maxConcurrency: 256,
      rateLimitPerSecond: 0.5,
      ordered: true,
      status: "disabled",
    };
    expect((await create(fields)).body).toMatchObject({ ...fields, disabledReason: "manual" });
  });

  const tooMany = Object.fromEntries(Array.from({ length: 33 }, (_, index) => [`x-${index}`, "1"]));
  test.each<[object, ...string[]]>([
    [{ url: undefined }, "url is required"],
    [{ url: "ftp://files.test/in" }, "url must start with https://"],
    [{ url: "https:///user:pass@a.test" }, "url must start with https://"],
    [{ url: "https://a.test\\@b.test/" }, "url must not contain"],
    [{ url: "https://a.test/\u0000" }, "url must not contain"],
    [{ url: "https://a.test:99999/" }, "url is not a valid URL"],
    [{ url: `https://a.test/${"a".repeat(2040)}` }, "url", "2,048"],
    [{ url: "https://a.test/?token=****" }, "url has a masked part"],
    [{ evenTypes: ["a"] }, "evenTypes is not accepted", "eventTypes"],
    [{ eventTypes: [] }, "eventTypes must not be empty"],
    [{ eventTypes: ["ok", "*.paid"] }, "eventTypes[1]"],
    [{ eventTypes: ["invoice*"] }, "eventTypes[0]"],
    [{ tenant: "two words" }, "tenant must be"],
    [{ description: "\u0000" }, "description", "NUL"],
    [{ externalId: "\ud800" }, "externalId", "surrogate"],
    [{ secret: "hunter2" }, "secret must be whsec_"],
    [{ secret: `whsec_${Buffer.alloc(23).toString("base64")}` }, "24 to 64"],
    [{ secret: `whsec_${Buffer.alloc(65).toString("base64")}` }, "24 to 64"],
    [{ headers: { "Webhook-Signature": "v1" } }, "Webhook-Signature"],
    [{ headers: { HOST: "a" } }, "HOST"],
    [{ headers: { "Content-Type": "a" } }, "Content-Type"],
    [{ headers: { "Transfer-Encoding": "chunked" } }, "Transfer-Encoding"],
    [{ headers: { "X-Note": "a\r\nX-Other: b" } }, "X-Note", "one line"],
    [{ headers: { "X-Note": "日本語" } }, "X-Note", "Latin"],
    [{ headers: { "X Note": "a" } }, "X Note"],
    [{ headers: { "X-Key": "a", "x-key": "b" } }, "x-key", "twice"],
    [{ headers: { "X-Key": "****" } }, "X-Key", "masked"],
    [{ headers: tooMany }, "32"],
    [{ headers: { "X-Key": "a".repeat(8192) } }, "8 KiB"],
    [{ filter: { $where: "true" } }, "filter uses $where"],
    [{ payloadFormat: "xml" }, "payloadFormat must be one of envelope"],
    [{ retryPolicy: "slow" }, "retryPolicy must be"],
    [{ retryPolicy: { delaysSeconds: [0] } }, "retryPolicy", "604800"],
    [{ retryPolicy: { delaysSeconds: Array(31).fill(1) } }, "retryPolicy", "30"],
    [{ timeoutSeconds: 31 }, "timeoutSeconds", "1 to 30"],
    [{ maxConcurrency: 1.5 }, "maxConcurrency", "1 to 256"],
    [{ autoDisableAfter: 2 ** 31 }, "autoDisableAfter"],
    [{ rateLimitPerSecond: 0 }, "rateLimitPerSecond"],
    [{ ordered: "yes" }, "ordered must be true or false"],
  ])("refuses bad input %# by name, and stores nothing", async (fields, ...words) => {
    const before = await instance.runtime.db.endpoint.count();
    expectRefusal(await create(fields), 400, "invalid_request", ...words);
    expect(await instance.runtime.db.endpoint.count()).toBe(before);
  });

  test("an externalId is unique in its tenant, until its endpoint is deleted", async () => {
    const same = { tenant: "importer", externalId: "row-1" };
    const replies = await Promise.all([create(same), create(same), create(same)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
    const [id = ""] = ids(await instance.api("GET", "/v1/webhooks?externalId=row-1"));
    const other = await create({ tenant: "importer" });
    expectRefusal(await patch(other.body.id, { externalId: "row-1" }), 409, "external_id_taken", id);
    expect((await create({ externalId: "row-1" })).status).toBe(201);
    await instance.api("DELETE", `/v1/webhooks/${id}`);
    expect((await create(same)).status).toBe(201);
  });
});

describe("changing", () => {
  test("omitted fields keep their values, and null clears one", async () => {
    const { secret: _, ...before } = (await create({ filter: { a: 1 }, rateLimitPerSecond: 5, ordered: true })).body;
    const after = await patch(before.id, { description: "New", filter: null, tenant: before.tenant });
    expect(after.body).toEqual({ ...before, description: "New", filter: null, updatedAt: expect.any(String) });
  });

  test("the tenant and the secret cannot change", async () => {
    const { id, secret } = (await create()).body;
    expectRefusal(await patch(id, { tenant: "other" }), 400, "invalid_request", "tenant cannot change");
    expectRefusal(await patch(id, { secret }), 400, "invalid_request", "secret is not accepted");
  });

  test("autoDisableAfter follows the policy until it is set", async () => {
    const { id } = (await create({ retryPolicy: "quick" })).body;
    const limitAfter = async (fields: object) => (await patch(id, fields)).body.autoDisableAfter;
    expect(await limitAfter({})).toBeNull();
    expect(await limitAfter({ retryPolicy: "extended" })).toBe(12);
    expect(await limitAfter({ autoDisableAfter: 12 })).toBe(12);
    expect(await limitAfter({ retryPolicy: "quick" })).toBe(12);
  });

  test("simultaneous changes all count, each as a revision of its own", async () => {
    const { id } = (await create()).body;
    const changes = [{ description: "a" }, { ordered: true }, { timeoutSeconds: 3 }, { status: "disabled" }];
    await Promise.all(changes.map((fields) => patch(id, fields)));
    await patch(id, { ordered: true });
    expect((await instance.api("GET", `/v1/webhooks/${id}`)).body).toMatchObject(Object.assign({}, ...changes));
    const revisions = await instance.runtime.db.endpointRevision.findMany({ where: { endpointId: id } });
    expect(revisions.map(({ version }) => version).sort()).toEqual([1, 2, 3, 4, 5]);
  });

  test("enabling resets the count of failures", async () => {
    const { id, tenant } = (await create({ retryPolicy: { delaysSeconds: [] }, url: "https://unknown.test" })).body;
    await instance.api("POST", "/v1/events", { tenant, type: "a", data: 1 });
    await instance.dispatch();
    expect((await patch(id, { status: "disabled" })).body).toMatchObject({
      disabledReason: "manual",
      consecutiveFailures: 1,
    });
    expect((await patch(id, { status: "enabled" })).body).toMatchObject({
      disabledReason: null,
      consecutiveFailures: 0,
    });
  });

  test("support may pause and resume, but not edit or reveal", async () => {
    const { id } = (await create()).body;
    const support = instance.context({ kind: "user", permissions: ROLE_PERMISSIONS.support });
    expect(await updateEndpoint(support, id, { status: "disabled" })).toMatchObject({ status: "disabled" });
    const refused = { code: "insufficient_scope" };
    await expect(updateEndpoint(support, id, { status: "enabled", ordered: true })).rejects.toMatchObject(refused);
    await expect(revealSecret(support, id)).rejects.toMatchObject(refused);
  });
});

test("deleting hides the endpoint, cancels what waits and keeps the history", async () => {
  const { id, tenant } = (await create()).body;
  await instance.api("POST", "/v1/events", { tenant, type: "a", data: 1 });
  expect(await instance.api("DELETE", `/v1/webhooks/${id}`)).toMatchObject({ status: 204, text: "" });
  expectRefusal(await instance.api("GET", `/v1/webhooks/${id}`), 404, "webhook_not_found");
  expect(ids(await instance.api("GET", `/v1/webhooks?tenant=${tenant}`))).toEqual([]);
  expect((await instance.api("POST", "/v1/events", { tenant, type: "a", data: 2 })).body.deliveryCount).toBe(0);
  const history = await instance.api("GET", `/v1/webhook-deliveries?tenant=${tenant}`);
  expect(history.body.data).toMatchObject([{ webhookId: id, status: "canceled" }]);
  expect(await instance.runtime.db.endpoint.findUnique({ where: { id } })).toMatchObject({ secrets: [] });
});

test("the list is newest first, filters, and pages without skipping", async () => {
  const made: string[] = [];
  for (const status of ["enabled", "disabled", "enabled", "enabled"]) {
    made.unshift((await create({ tenant: "pager", status })).body.id);
  }
  const first = await instance.api("GET", "/v1/webhooks?tenant=pager&limit=2");
  await create({ tenant: "pager" });
  const second = await instance.api("GET", `/v1/webhooks?tenant=pager&limit=2&cursor=${first.body.nextCursor}`);
  expect([...ids(first), ...ids(second)]).toEqual(made);
  expect(second.body.nextCursor).toBeNull();
  expect(ids(await instance.api("GET", "/v1/webhooks?tenant=pager&status=disabled"))).toEqual([made[2]]);
});

test("the audit log says who changed or revealed what", async () => {
  const { id, tenant } = (await create()).body;
  await patch(id, { description: "New", ordered: false });
  await patch(id, { status: "disabled" });
  await instance.api("GET", `/v1/webhooks/${id}/secret`);
  await instance.api("POST", `/v1/webhooks/${id}/rotate-secret`);
  await instance.api("DELETE", `/v1/webhooks/${id}`);
  const { data } = (await instance.api("GET", `/v1/audit-log?webhookId=${id}`)).body;
  expect(data).toMatchObject(
    ["deleted", "secret_rotated", "secret_revealed", "disabled", "updated", "created"].map((verb) => ({
      action: `endpoint.${verb}`,
      actor: { kind: "root" },
      targetId: id,
      tenant,
    })),
  );
  expect(data[4].details.changed).toEqual(["description"]);
});

test("an endpoint's activity names staff to staff, but not to the tenant", async () => {
  const { id, tenant } = (await create()).body;
  const staff = instance.context({ kind: "user", label: "ops@sender.test", permissions: ROLE_PERMISSIONS.support });
  const portal = (name: string) => instance.context({ kind: "portal", tenant: name, permissions: PORTAL_PERMISSIONS });
  await updateEndpoint(staff, id, { status: "disabled" });
  expect((await listEndpointActivity(staff, id)).data[0]?.actor.label).toBe("ops@sender.test");
  expect((await listEndpointActivity(portal(tenant), id)).data[0]?.actor.label).toBe("The sender's staff");
  await expect(listEndpointActivity(portal("other"), id)).rejects.toMatchObject({ code: "webhook_not_found" });
});
