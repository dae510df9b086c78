import { expect, test } from "vitest";
import { startWorker } from "@/lib/worker/worker";
import { eventually, publishNumbered } from "../support/sending";
import { startStage } from "../support/stage";

const ONE_IN_500_S = { rateLimitPerSecond: 0.002 };

test.each([5, null])("raising the rate to %s ends the wait that the old rate began", async (rateLimitPerSecond) => {
  const stage = await startStage({ dispatch: true });
  const customer = await stage.customer(200, ONE_IN_500_S);
  await publishNumbered(stage.api, 3);
  await eventually(() => expect(customer.requests).toHaveLength(1));
  await customer.change({ rateLimitPerSecond });
  await eventually(() => expect(customer.requests).toHaveLength(3), 10_000);
});

test("so it does when another worker takes over", async () => {
  const stage = await startStage();
  const customer = await stage.customer(200, ONE_IN_500_S);
  await publishNumbered(stage.api, 2);
  const first = startWorker(stage.runtime, "worker");
  await eventually(() => expect(customer.requests).toHaveLength(1)).finally(first.stop);
  await customer.change({ rateLimitPerSecond: 5 });

  await startStage({ dispatch: true, settings: { databaseUrl: stage.runtime.settings.databaseUrl } });
  await eventually(() => expect(customer.requests).toHaveLength(2), 10_000);
});

test("a worker that died may have just taken a turn, so its successor waits for the next", async () => {
  const stage = await startStage();
  const customer = await stage.customer(200, { rateLimitPerSecond: 0.5 });
  await stage.runtime.pool.query("UPDATE lane SET worker_id = 'wrk_dead'");
  await publishNumbered(stage.api, 1);
  const began = Date.now();
  await stage.dispatch();
  expect(customer.requests[0]?.at).toBeGreaterThanOrEqual(began + 2_000);
});
