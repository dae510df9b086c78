import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROUTES } from "@/lib/api/routes";
import { type Instance, startInstance } from "../support/instance";
import { type Receiver, startReceiver } from "../support/receiver";
import { ROUTE_CASES } from "../support/route-cases";
import { ALL_SCOPES, buildScene, expectRefusal, newKey } from "../support/scene";

let instance: Instance;
let receiver: Receiver;
beforeAll(async () => {
  [instance, receiver] = await Promise.all([startInstance(), startReceiver(() => 500)]);
});
afterAll(() => Promise.all([instance.close(), receiver.close()]));

test("every route has a case", () => {
  expect(Object.keys(ROUTE_CASES).sort()).toEqual(ROUTES.map(({ name }) => name).sort());
});

describe.each(Object.entries(ROUTE_CASES))("%s", (name, caseFor) => {
  test("needs a key, exactly its scopes, its environment and its tenant", async () => {
    const scene = await buildScene(instance, name, receiver.url);
    const { method, path, body, scopes, status, otherEnvironment, otherTenant } = caseFor(scene);
    const { tenant, url: _, ...ids } = scene;
    const stateOfScene = () =>
      Promise.all(
        ["events", "webhooks", "webhook-deliveries", "audit-log"].map(
          async (list) => (await instance.api("GET", `/v1/${list}?tenant=${tenant}`)).body.data,
        ),
      );
    const before = await stateOfScene();

    expectRefusal(await instance.api(method, path, body, { key: null }), 401, "unauthorized");
    for (const lacking of scopes) {
      const { api } = await newKey(instance, { scopes: ALL_SCOPES.filter((scope) => scope !== lacking) });
      expectRefusal(await api(method, path, body), 403, "insufficient_scope", lacking);
    }
    const outsiders = [
      { ...(await newKey(instance, { environment: "test" })), expected: otherEnvironment },
      { ...(await newKey(instance, { tenant: "outsider" })), expected: otherTenant },
    ];
    for (const { api, expected } of outsiders) {
      const reply = await api(method, path, body);
      expect(reply.status === status ? "separate" : reply.body.error.code).toBe(expected);
      for (const id of Object.values(ids)) expect(reply.text).not.toContain(id);
    }
    expect(await stateOfScene()).toEqual(before);

    const allowed = await (await newKey(instance, { scopes })).api(method, path, body);
    expect(allowed.status, allowed.text).toBe(status);
  });
});

test("the tenant _system is for admin keys alone", async () => {
  const scene = await buildScene(instance, "_system", receiver.url);
  const { api } = await newKey(instance, { scopes: ALL_SCOPES.filter((scope) => scope !== "admin") });
  for (const [name, caseFor] of Object.entries(ROUTE_CASES)) {
    const { method, path, body } = caseFor(scene);
    const reply = await api(method, path, body);
    const isList = name.startsWith("list") && reply.status === 200;
    if (isList) expect(reply.text, name).not.toContain("_system");
    else if (!["putEventType", "readMetrics"].includes(name)) expect([400, 403, 404], name).toContain(reply.status);
  }
});

test("an id that PostgreSQL cannot store is not found", async () => {
  for (const { method, path, name } of ROUTES.filter((route) => route.path.includes("{id}"))) {
    const body = { resendEvent: { webhookId: "wh_1" }, startRecovery: { since: "2020-01-01" } }[name];
    for (const id of ["%00", "%ED%A0%80", "x".repeat(5000)]) {
      expect((await instance.api(method, path.replace("{id}", id), body)).status, name).toBe(404);
    }
  }
});
