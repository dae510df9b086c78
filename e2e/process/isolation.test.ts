import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { newId } from "@/lib/platform/ids";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { insertEndpoints } from "../support/endpoint-copies";
import { startInstance } from "../support/instance";
import { startReceiver } from "../support/receiver";
import { eventually, publishNumbered } from "../support/sending";
import { type Fleet, received, test } from "./fleet";

const CROWD = 1_000;

const COPY_ENDPOINT = `
  WITH copies AS (
    ${insertEndpoints(`
      SELECT copy.* FROM endpoint model, json_array_elements($1) change, json_populate_record(model, change) copy`)}
    RETURNING id
  ),
  lanes AS (INSERT INTO lane (endpoint_id) SELECT id FROM copies)
  INSERT INTO endpoint_health (endpoint_id) SELECT id FROM copies`;

/** Subscribes a thousand endpoints to `crowd`: one through the API, and copies of it with other URLs. */
async function gatherCrowd(fleet: Fleet, urlOf: (i: number) => string): Promise<void> {
  const { pool, cipher } = fleet.instance.runtime;
  await fleet.api("POST", "/v1/webhooks", { url: urlOf(0), eventTypes: ["crowd"], timeoutSeconds: 30 });
  const copies = Array.from({ length: CROWD - 1 }, (_, i) => ({
    id: newId("wh"),
    sealed_url: cipher.seal(urlOf(i + 1)),
  }));
  await pool.query(COPY_ENDPOINT, [JSON.stringify(copies)]);
}

/** Resolves once 50 events have reached a healthy endpoint. Until then, none of the crowd's attempts may have ended. */
async function expectHealthyToFlow(fleet: Fleet, crowdIsStuck: () => void): Promise<void> {
  const healthy = await fleet.subscribe(undefined, { eventTypes: ["order.paid"] });
  await publishNumbered(fleet.api, 1);
  await received(healthy, 1);
  await publishNumbered(fleet.api, 3, 0, "crowd");
  await eventually(crowdIsStuck);

  for (let round = 1; round <= 5; round++) {
    await publishNumbered(fleet.api, 10);
    await received(healthy, 1 + 10 * round);
  }
  const { db } = fleet.instance.runtime;
  expect(await db.queuedDelivery.count({ where: { eventType: "crowd", attemptCount: 0 } })).toBe(3 * CROWD);
  crowdIsStuck();
}

describe.concurrent("a healthy endpoint's deliveries flow", () => {
  test("past 1,000 hanging endpoints", async ({ fleet }) => {
    const hanging = await startReceiver(() => {});
    fleet.defer(hanging.close);
    await gatherCrowd(fleet, (i) => `${hanging.url}/${i}`);
    await fleet.worker();
    await expectHealthyToFlow(fleet, () => expect(new Set(hanging.requests.map(({ path }) => path)).size).toBe(CROWD));
  });

  test("past 1,000 hanging endpoints when the worker may open only 1,024 files", async ({ fleet }) => {
    const hanging = await startReceiver(() => {});
    fleet.defer(hanging.close);
    await gatherCrowd(fleet, (i) => `${hanging.url}/${i}`);
    const command = [process.execPath, join(PACKAGE_ROOT, "bin/hookwell.js"), "worker"];
    const worker = spawn("/bin/sh", ["-c", 'ulimit -n 1024 && exec "$@"', "sh", ...command], {
      cwd: import.meta.dirname,
      env: { ...fleet.env, NODE_ENV: "production" },
    });
    let log = "";
    worker.stdout.on("data", (text) => {
      log += text;
    });
    const exited = once(worker, "exit");
    fleet.defer(() => (worker.kill("SIGKILL") ? exited : Promise.resolve()));

    // Running out of files would fail some of the crowd's attempts at once, which the check on them would show.
    await expectHealthyToFlow(fleet, () => expect(hanging.sockets.size).toBeGreaterThan(CROWD / 2));
    expect(log).toContain("The worker is ready");
    expect(log).not.toContain("EMFILE");
  });

  test("past 1,000 names that are slow to resolve", async ({ fleet }) => {
    const asked = new Set<string>();
    let giveUp = (): void => {};
    const answer = new Promise<string[]>((resolve) => {
      giveUp = () => resolve([]);
    });
    await gatherCrowd(fleet, (i) => `https://slow-${i}.test/`);
    const { databaseUrl } = fleet.instance.runtime.settings;
    const resolve = (name: string): Promise<string[]> => {
      asked.add(name);
      return answer;
    };
    const worker = await startInstance({ settings: { databaseUrl }, resolve, dispatch: true });
    fleet.defer(worker.close);
    await expectHealthyToFlow(fleet, () => expect(asked.size).toBe(CROWD)).finally(giveUp);
  });
});
