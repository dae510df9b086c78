import { expect, it, vi } from "vitest";
import { raiseAlerts } from "@/lib/services/alerts/raise";
import { type Customer, type Stage, startStage } from "../support/stage";

function alertsAt({ requests }: Customer): { type: string; data: object }[] {
  return requests.map(({ body }) => JSON.parse(String(body)));
}

async function backdateOutages(stage: Stage, minutes: number): Promise<void> {
  await stage.runtime.db.$executeRaw`
    UPDATE endpoint_health SET failing_since = failing_since - make_interval(mins => ${minutes})`;
}

async function attempt(stage: Stage, fields?: object): Promise<void> {
  await stage.publish(fields);
  await stage.dispatch();
}

it("raises each alert of an incident once, with two workers", async () => {
  const stage = await startStage({ settings: { publicUrl: "https://hooks.test" } });
  const { databaseUrl, publicUrl } = stage.runtime.settings;
  const second = await startStage({ settings: { databaseUrl, publicUrl } });
  const pager = await stage.customer(200, { tenant: "_system" });
  const customer = await stage.customer(404, { tenant: "acme" });
  const raised = async () => {
    await Promise.all([stage, second, stage, second].map(({ runtime }) => raiseAlerts(runtime)));
    await stage.dispatch();
    return alertsAt(pager).map(({ type }) => type);
  };

  await attempt(stage, { tenant: "acme" });
  await backdateOutages(stage, 3);
  expect(await raised()).toEqual([]);
  await backdateOutages(stage, 2);
  expect(await raised()).toEqual(["endpoint.failing"]);
  expect(alertsAt(pager)[0]?.data).toEqual({
    webhookId: customer.id,
    tenant: "acme",
    cause: "wrong_path",
    url: `https://hooks.test/endpoints/${customer.id}`,
  });
  await attempt(stage, { tenant: "acme" });
  expect(await raised()).toEqual(["endpoint.failing"]);

  customer.answer = 200;
  await attempt(stage, { tenant: "acme" });
  expect(await raised()).toEqual(["endpoint.failing", "endpoint.recovered"]);
  expect(alertsAt(pager)[1]?.data).toEqual(alertsAt(pager)[0]?.data);

  customer.answer = 500;
  await attempt(stage, { tenant: "acme" });
  await backdateOutages(stage, 5);
  // The earlier success has to stay before the outage that followed it.
  await stage.runtime.db.$executeRaw`UPDATE endpoint_health SET last_success_at = last_success_at - interval '5 min'`;
  expect(await raised()).toEqual(["endpoint.failing", "endpoint.recovered", "endpoint.failing"]);
});

function dieOnNextPublish({ runtime: { intake } }: Stage, moment: string): void {
  const publish = intake.publish.bind(intake);
  vi.spyOn(intake, "publish").mockImplementationOnce(async (...request) => {
    if (moment === "after") await publish(...request);
    throw new Error("Died");
  });
}

it.each(["before", "after"])(
  "raises both alerts once, though a worker died %s publishing the first",
  async (moment) => {
    const stage = await startStage();
    const pager = await stage.customer(200, { tenant: "_system", ordered: true });
    await stage.customer(500);
    await attempt(stage);
    await backdateOutages(stage, 5);
    dieOnNextPublish(stage, moment);
    await expect(raiseAlerts(stage.runtime)).rejects.toThrow("Died");
    // The outage ends before any other worker looks.
    await stage.runtime.db.endpointHealth.updateMany({ data: { failingSince: null, lastSuccessAt: new Date() } });
    await stage.dispatch();
    await stage.dispatch();
    expect(alertsAt(pager).map(({ type }) => type)).toEqual(["endpoint.failing", "endpoint.recovered"]);
  },
);

it("reports an automatic disable, but not a manual one or a short outage", async () => {
  const stage = await startStage();
  const pager = await stage.customer(200, { tenant: "_system" });
  const dead = await stage.customer(410, { autoDisableAfter: 1 });
  const brief = await stage.customer(500);
  await attempt(stage);
  brief.answer = 200;
  await attempt(stage);
  await brief.change({ status: "disabled" });
  await backdateOutages(stage, 5);
  await stage.dispatch();
  expect(alertsAt(pager)).toMatchObject([{ type: "endpoint.disabled", data: { webhookId: dead.id, cause: "gone" } }]);
});

it("raises nothing about the endpoints that receive alerts", async () => {
  const stage = await startStage();
  await stage.customer(500, { tenant: "_system" });
  await stage.customer(500, { tenant: "_system", autoDisableAfter: 1 });
  await attempt(stage, { tenant: "_system" });
  await backdateOutages(stage, 5);
  await stage.dispatch();
  expect((await stage.api("GET", "/v1/events")).body.data).toMatchObject([{ type: "invoice.paid" }]);
});
