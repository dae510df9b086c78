import { expect, test } from "vitest";
import { disableFailingEndpoints } from "@/lib/services/endpoints/auto-disable";
import { bodyOf } from "../support/calls";
import { publishNumbered } from "../support/sending";
import { startStage } from "../support/stage";
import { letPass } from "../support/time";

/** The default policy, under which no delivery runs out of attempts in these tests. */
async function failingEndpoint(waiting: number) {
  const stage = await startStage();
  const customer = await stage.customer(500, { retryPolicy: "extended" });
  const status = async () => {
    await disableFailingEndpoints(stage.runtime);
    return (await bodyOf(200, stage.api("GET", `/v1/webhooks/${customer.id}`))).status;
  };
  const failDaily = async (days: number) => {
    for (let day = 0; day < days; day++) {
      await letPass(stage, "24 hours 1 minute");
      await stage.dispatch();
    }
  };
  await publishNumbered(stage.api, waiting);
  await stage.dispatch();
  return { stage, customer, status, failDaily };
}

test("an endpoint that is seen to fail for five days, with a backlog, is disabled", async () => {
  const { status, failDaily } = await failingEndpoint(12);
  await failDaily(4);
  expect(await status()).toBe("enabled");
  await failDaily(1);
  expect(await status()).toBe("disabled");
});

test("days on which Hookwell was off do not count, and what waited is then delivered", async () => {
  const { stage, customer, status } = await failingEndpoint(20);
  await letPass(stage, "6 days");
  expect(await status()).toBe("enabled");
  customer.answer = 200;
  await stage.dispatch();
  expect(await stage.deliveries("status=succeeded")).toHaveLength(20);
});

test("one failure before such days and one after are not five days of failing", async () => {
  const { stage, status } = await failingEndpoint(20);
  await letPass(stage, "6 days");
  await stage.dispatch();
  expect(await stage.deliveries("status=pending")).toMatchObject(Array(20).fill({ attemptCount: 2 }));
  expect(await status()).toBe("enabled");
});

test.each([
  ["one failure and six quiet days", 0, "6 days"],
  ["five days of failing that have just ended", 5, "1 minute"],
])("new events do not count as a backlog after %s", async (_, days, quiet) => {
  const { stage, status, failDaily } = await failingEndpoint(1);
  await failDaily(days);
  await letPass(stage, quiet);
  await publishNumbered(stage.api, 50);
  expect(await status()).toBe("enabled");
});

test("a lower threshold does not disable an endpoint on failures that are days old", async () => {
  const { stage, customer, status, failDaily } = await failingEndpoint(5);
  await failDaily(5);
  await letPass(stage, "3 days");
  await customer.change({ autoDisableAfter: 5 });
  expect(await status()).toBe("enabled");
});

test("a success or enabling starts the five days again", async () => {
  const { stage, customer, status, failDaily } = await failingEndpoint(12);
  await failDaily(3);
  customer.answer = 200;
  await stage.publish();
  await stage.dispatch();
  customer.answer = 500;
  await failDaily(3);
  expect(await status()).toBe("enabled");

  await customer.change({ status: "disabled" });
  await customer.change({ status: "enabled" });
  await failDaily(4);
  expect(await status()).toBe("enabled");
});
