import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { certify } from "@/e2e/support/certificates";
import { change, diagnosis, fire } from "@/e2e/support/diagnosing";
import { forThisTest } from "@/e2e/support/for-test";
import { startReceiver } from "@/e2e/support/receiver";
import { dispatchRetries, instanceForTest, subscribe } from "@/e2e/support/sending";
import { createSender } from "@/lib/outbound/sender";
import { stoppedReceiver } from "../support/receiver";

test("a finding follows an outage from the first failure to the recovery", async () => {
  const instance = await instanceForTest();
  let status = 200;
  const { id } = await subscribe(instance.api, () => status);
  await fire(instance, ["a"]);
  expect(await diagnosis(instance, id)).toEqual({
    health: "healthy",
    lastSuccessAt: expect.any(String),
    findings: [],
    changes: [],
  });

  status = 404;
  await fire(instance, ["a", "a", "a"]);
  const failing = await diagnosis(instance, id);
  expect(failing).toMatchObject({
    health: "failing",
    findings: [{ cause: "wrong_path", count: 3, ongoing: true, evidence: ["The receiver answered 404."] }],
    changes: [],
  });
  const sample = await instance.api("GET", `/v1/webhook-deliveries/${failing.findings[0]?.sampleDeliveryId}`);
  expect(sample.body.cause).toBe("wrong_path");

  status = 200;
  await dispatchRetries(instance);
  expect(await diagnosis(instance, id)).toMatchObject({ health: "degraded", findings: [{ count: 3, ongoing: false }] });

  const since = new Date().toISOString();
  status = 500;
  await fire(instance, ["a"]);
  const causes = async (query = "") => (await diagnosis(instance, id, query)).findings.map(({ cause }) => cause);
  expect(await causes()).toEqual(["server_error", "wrong_path"]);
  expect(await causes(`?since=${since}`)).toEqual(["server_error"]);
  expect(await causes("?since=0001-01-01")).toEqual(["server_error", "wrong_path"]);
  expect((await instance.api("GET", `/v1/webhooks/${id}/diagnosis?since=yesterday`)).status).toBe(400);
});

test("the window is a day, or reaches back to the last success", async () => {
  const instance = await instanceForTest();
  let status = 410;
  const { id } = await subscribe(instance.api, () => status);
  const age = (days: number) =>
    instance.runtime.pool.query(`
      UPDATE attempt_total SET starts_at = starts_at - interval '${days} d', first_at = first_at - interval '${days} d',
        last_at = last_at - interval '${days} d';
      UPDATE endpoint_health SET last_success_at = last_success_at - interval '${days} d'`);
  await fire(instance, ["a"]);
  await age(10);
  for (status of [200, 405]) await fire(instance, ["a"]);
  await age(3);
  expect((await diagnosis(instance, id)).findings).toMatchObject([{ cause: "method_not_allowed", ongoing: true }]);
});

test("failures of one event type are called that, unless nothing else got through", async () => {
  const instance = await instanceForTest();
  const picky = await subscribe(instance.api, ({ headers }) => (headers["webhook-event-type"] === "bad" ? 422 : 200));
  const broken = await subscribe(instance.api, () => 422, { eventTypes: ["bad"] });
  await fire(instance, ["bad", "good", "bad"]);
  await fire(instance, ["good"]);
  const confined = "Only bad events failed this way. Other event types were delivered.";
  expect((await diagnosis(instance, picky.id)).findings).toMatchObject([
    { cause: "payload_rejected", ongoing: true, evidence: expect.arrayContaining([confined]) },
  ]);
  expect((await diagnosis(instance, broken.id)).findings[0]?.evidence).toEqual(["The receiver answered 422."]);
});

test("a few failures of a type that also gets through are not put down to the type", async () => {
  const instance = await instanceForTest();
  let status = 502;
  const { id } = await subscribe(instance.api, () => status);
  await fire(instance, ["a", "a"]);
  status = 200;
  await fire(instance, ["a", "b"]);
  expect((await diagnosis(instance, id)).findings).toMatchObject([{ evidence: ["The receiver answered 502."] }]);
});

test("many hosts failing together point to our side, which a tenant is not told", async () => {
  const instance = await instanceForTest();
  const failIn = async (tenant: string, status = 502) => {
    const { id } = await subscribe(instance.api, () => status, { tenant });
    await fire(instance, ["a"], { tenant });
    return id;
  };
  const id = await failIn("acme");
  const evidence = async (key?: string) => (await diagnosis(instance, id, "", key)).findings[0]?.evidence.join(" ");
  for (const tenant of ["b", "c", "d"]) await failIn(tenant);
  await failIn("other-cause", 404);
  expect(await evidence()).not.toContain("our side");

  await failIn("e");
  expect(await evidence()).toMatch(/on 4 other hosts .* likely on our side/);
  const { body } = await instance.api("POST", "/v1/api-keys", {
    name: "acme",
    tenant: "acme",
    scopes: ["endpoints:read"],
  });
  expect(await evidence(body.key)).toBe("The receiver answered 502.");
});

test("a rotation that the receiver missed is named, and listed as the change", async () => {
  const instance = await instanceForTest();
  const endpoint = await subscribe(instance.api, ({ body, headers }): number => {
    const expected = new Webhook(endpoint.secret).sign(
      `${headers["webhook-id"]}`,
      new Date(Number(headers["webhook-timestamp"]) * 1000),
      body,
    );
    return headers["webhook-signature"]?.includes(expected) ? 200 : 401;
  });
  const rotate = (overlapSeconds: number) =>
    instance.api("POST", `/v1/webhooks/${endpoint.id}/rotate-secret`, { overlapSeconds });
  await rotate(3_600);
  await fire(instance, ["a"]);
  await rotate(0);
  await fire(instance, ["a"]);
  expect(await diagnosis(instance, endpoint.id)).toMatchObject({
    findings: [{ cause: "secret_rotated", count: 1 }],
    changes: [{ field: "secret", before: null, after: null, by: expect.any(String) }],
  });
  expect((await instance.api("POST", `/v1/webhooks/${endpoint.id}/test`)).body.cause).toBe("secret_rotated");
});

test("edits between the last success and the first failure are listed, masked, and no others", async () => {
  const instance = await instanceForTest();
  const { id, url } = await subscribe(instance.api, ({ path }) => (path === "/" ? 200 : 404));
  await instance.api("POST", `/v1/webhooks/${id}/rotate-secret`);
  await fire(instance, ["a"]);
  await change(instance, id, { url: `${url}/new?key=hunter2`, headers: { "x-key": "hunter3" }, description: "New" });
  await fire(instance, ["a"]);
  await change(instance, id, { url: `${url}/newer` });
  const result = await diagnosis(instance, id);
  expect(result.changes).toMatchObject([
    { field: "url", before: url, after: `${url}/new?key=****` },
    { field: "headers" },
  ]);
  expect(JSON.stringify(result)).not.toContain("hunter");
});

test("a certificate is warned of before it expires, and a new address or certificate is a change", async () => {
  const instance = await instanceForTest();
  const root = await certify("Test Root", { authority: true });
  let address = "127.0.0.1";
  await instance.runtime.sender.close();
  instance.runtime.sender = createSender({
    allowNetworks: ["127.0.0.0/8"],
    ca: root.cert,
    resolve: async () => [address],
  });
  const serve = async (valid: [number, number]) => {
    const identity = await certify("hooks.test", { issuer: root, valid });
    const { port } = await forThisTest(startReceiver(undefined, identity));
    await stoppedReceiver("127.0.0.2", port);
    return `https://hooks.test:${port}`;
  };
  const add = async (url: string) => (await instance.api("POST", "/v1/webhooks", { url })).body.id;
  const [soon, later] = [await add(await serve([-80, 13])), await add(await serve([-80, 15]))];
  await fire(instance, ["a"]);
  expect((await diagnosis(instance, later)).findings).toEqual([]);
  expect(await diagnosis(instance, soon)).toMatchObject({
    health: "healthy",
    findings: [{ cause: "certificate_expiring", title: "The TLS certificate expires within 13 days" }],
  });

  await change(instance, soon, { url: await serve([-80, -1]) });
  await fire(instance, ["a"]);
  expect(await diagnosis(instance, soon)).toMatchObject({
    findings: [{ cause: "tls_certificate", title: "The TLS certificate has expired" }],
    changes: [{ field: "url" }, { field: "certificate", before: expect.stringContaining("Test Root") }],
  });

  address = "127.0.0.2";
  await instance.runtime.sender.close();
  await fire(instance, ["a"]);
  expect((await diagnosis(instance, later)).changes).toMatchObject([
    { field: "address", before: "127.0.0.1", after: address },
  ]);
});

test("replies near the timeout are trouble ahead", async () => {
  const instance = await instanceForTest();
  const { id } = await subscribe(instance.api, () => sleep(8_050, 200));
  await fire(instance, ["a"]);
  expect(await diagnosis(instance, id)).toMatchObject({
    health: "healthy",
    findings: [{ cause: "slow_responses", count: 1, ongoing: true }],
  });
});

test("the URL that a redirect's finding suggests can be saved as it is, and keeps the query", async () => {
  const instance = await instanceForTest();
  const { id, url, requests } = await subscribe(instance.api, ({ path }, response) =>
    path.startsWith("/shop/?") ? 200 : void response.writeHead(308, { location: "/shop/" }).end(),
  );
  await change(instance, id, { url: `${url}/shop?from=shop` });
  await fire(instance, ["a"]);
  const [finding] = (await diagnosis(instance, id)).findings;
  expect(finding).toMatchObject({ cause: "redirect", suggestedUrl: `${url}/shop/?from=****` });
  await change(instance, id, { url: finding?.suggestedUrl });
  expect(await dispatchRetries(instance)).toMatchObject({ succeeded: 1 });
  expect(requests.at(-1)?.path).toBe("/shop/?from=shop");
});
